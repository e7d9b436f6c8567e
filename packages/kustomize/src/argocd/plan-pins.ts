import { groupBy } from '#core/collections';
import type { FileEdit } from '#core/edits';
import type { Skip } from '../select.ts';
import { identityOf, readApplications, type Source } from './applications.ts';
import type { Findings, KustomizeSource } from './follow.ts';
import { withVersion } from './version-edit.ts';

export interface PinPlan {
  edits: FileEdit[];
  /** The sources that the edits set. */
  pinned: KustomizeSource[];
  /** The Applications left as they are, and why. */
  held: Skip[];
}

/** `texts` holds the files to edit. On a pull request they are the head's, and may differ from what was compared. */
export function planPins({ sources, results }: Findings, texts: ReadonlyMap<string, string>, version: string): PinPlan {
  const plan: PinPlan = { edits: [], pinned: [], held: [] };
  const hold = (source: Source, reason: string): void => void plan.held.push({ name: source.application, reason });
  const verdicts = new Map(results.map(({ path, verdict }) => [path, verdict]));

  const proven = sources.flatMap((source) => {
    if (source.folder === undefined || source.version === version) return [];
    const verdict = verdicts.get(source.folder);
    if (verdict !== 'same') hold(source, `The verdict for ${source.folder} is "${verdict ?? 'error'}".`);
    else if (source.caveat) hold(source, `${source.caveat} Set its version by hand.`);
    else if (source.file !== undefined) return [source];
    else hold(source, `It is rendered by ${source.renderedBy}, so set its version there.`);
    return [];
  });

  for (const [file, wanted] of groupBy(proven, (source) => source.file)) {
    const text = texts.get(file) ?? '';
    const written = groupBy(readApplications(text, file).sources, exactIdentity);
    const present = wanted.filter((source) => written.has(exactIdentity(source)));
    for (const source of wanted.filter((one) => !written.has(exactIdentity(one)))) {
      hold(source, `In ${file}, the pull request's branch does not have it as it was compared. Update the branch.`);
    }

    const places = new Set(present.flatMap((source) => written.get(exactIdentity(source)) ?? []).map(({ at }) => at));
    const edited = withVersion(text, [...places], version);
    if (edited === undefined) {
      for (const source of present) hold(source, `An edit of ${file} would not change this alone. Set it by hand.`);
    } else if (edited !== text) {
      plan.edits.push({ path: file, text: edited });
      plan.pinned.push(...present);
    }
  }
  return plan;
}

const exactIdentity = (source: Source): string => `${source.namespace}/${identityOf(source)}`;
