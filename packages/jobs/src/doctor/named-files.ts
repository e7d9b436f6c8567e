import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { childOf } from '#core/paths';
import { UNKNOWN } from '#terraform/hcl/evaluate';
import type { Body } from '#terraform/hcl/syntax';
import { pathInCheckout } from '#terraform/modules/reads';
import type { NamedFile } from '#terraform/states/given';
import type { State } from '#terraform/states/state';
import type { CheckName } from './finding.ts';
import type { Doubt, Problem } from './problem.ts';
import type { Root } from './root.ts';
import type { Survey } from './survey.ts';

/** The names that a state's files set, with `UNKNOWN` for one that cannot be read, and the files that are not there. */
export async function readNamedFiles(
  { check, files, namesIn }: { check: CheckName; files: readonly NamedFile[]; namesIn: (body: Body) => string[] },
  { path, code }: Root,
  { id }: State,
  { checkout, runner }: Survey,
): Promise<{ names: string[]; absent: (Problem | Doubt)[] }> {
  const names: string[] = [];
  const absent: (Problem | Doubt)[] = [];
  for (const { name, requiredAt } of files) {
    const file = await code.fileNamed(name);
    if (file !== 'missing') names.push(...(file !== 'unknown' && file.body ? namesIn(file.body) : [UNKNOWN]));
    if (file !== 'missing' || !requiredAt) continue;
    const shown = pathInCheckout(name) ?? name;
    const isNamedBySteps = (shown.match(/[\w-]+/g) ?? []).slice(-2).every((word) => runner.words.has(word));
    if (runner.opaque ?? isNamedBySteps) {
      absent.push({ check, states: [id], reason: 'A file is missing that a step before the plan may write.' });
      continue;
    }
    const isIgnored = existsSync(join(checkout, pathInCheckout(name) ?? childOf(path, name)));
    absent.push({
      check,
      path,
      states: [id],
      ...requiredAt,
      message: isIgnored ? `Git ignores ${shown}, so the runner will not have it.` : `${shown} does not exist.`,
      advice: [
        isIgnored
          ? 'If it holds no secret, commit it with "git add --force". Otherwise stop naming it, and run doctor again for the settings that take its place.'
          : "Create the file, correct its name or stop naming it. A relative name starts at the state's directory.",
      ],
    });
  }
  return { names, absent };
}
