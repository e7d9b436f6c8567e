import * as v from 'valibot';
import { groupBy } from '#core/collections';
import { code, paragraph } from '#core/document';
import { handling } from '#core/errors';
import { toMarkdown } from '#core/markdown';
import type { GitHub } from '#github/client';
import { keepComment } from '#github/comments';
import { RateLimitError, unlessRefused } from '#github/errors';
import type { MarkerFormat } from '#github/markers';
import type { IssuesOf } from '../../drift-issues/open-issues.ts';
import type { StateFacts } from '../decide/facts.ts';
import { releaseName, type Held } from '../outcomes.ts';
import type { Remembered } from './memory.ts';

const NOTICE: MarkerFormat<object> = { name: 'rollout-held', version: 1, schema: v.object({}) };

/** Drift that someone made by hand says nothing about a release. */
export function troubleIn(issues: ReturnType<IssuesOf>): StateFacts['trouble'] {
  const found = issues.filter(({ kind, cause }) => kind === 'failure' || cause !== 'manual');
  return found
    .map(({ number, since }) => ({ issue: number, since: Date.parse(since) }))
    .sort((a, b) => b.since - a.since)[0];
}

/** Changes when one opens, closes or shows other changes. */
export function signatureOf(issues: ReturnType<IssuesOf>): string {
  return issues.map(({ number, fingerprint }) => `${number} ${fingerprint}`).join();
}

/** Has each drift issue name the updates that it holds back, and returns the entries with those marked. */
export async function tellDriftIssues(
  github: GitHub,
  entries: readonly Remembered[],
  issuesOf: IssuesOf,
): Promise<Remembered[]> {
  const issueOf = ({ state, reason }: Held): number | undefined =>
    reason === 'drift' ? issuesOf(state).find(({ kind }) => kind === 'drift')?.number : undefined;
  const told = new Set<Remembered>();
  for (const [issue, alike] of groupBy(entries, issueOf)) {
    if (issue === undefined || alike.every(({ isTold }) => isTold)) continue;
    const telling = unlessRefused(nameUpdates(github, issue, alike), (error) => error.mentions('is locked'));
    // The next run goes on, and this one still has its memory to write.
    if (
      await telling.then(
        () => false,
        handling(RateLimitError, () => true),
      )
    )
      break;
    for (const entry of alike) told.add(entry);
  }
  return entries.map((entry) => (told.has(entry) ? { ...entry, isTold: true } : entry));
}

/** One comment for each issue, which is edited for later releases, so that its owners are notified once. */
async function nameUpdates(github: GitHub, issue: number, held: readonly Held[]): Promise<void> {
  const updates = code(held.map(releaseName).sort().join(', '));
  const text = toMarkdown([
    paragraph('This drift holds back ', updates, '. Once the plan is empty, a rollout lands that by itself.'),
  ]);
  await keepComment(github, issue, { format: NOTICE, data: {}, text });
}
