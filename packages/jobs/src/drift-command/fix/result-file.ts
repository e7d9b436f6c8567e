/** What the plan job hands to the job that writes. A provider could have written it, so none of it is trusted. */
import { existsSync, readdirSync } from 'node:fs';
import path from 'node:path';
import * as v from 'valibot';
import { UserError } from '#core/errors';
import { readText, writeAtomically } from '#core/files';
import type { JobContext } from '#core/job';
import { reportsFolder } from '../../planning/reports-folder.ts';
import type { Inputs } from '../spec.ts';

// Not `.json`, which would be read as a plan report.
const NAME = 'steadystate.fix';

const resultSchema = v.object({
  format: v.literal(1),
  state: v.string(),
  /** That the edits were made from. */
  commit: v.string(),
  result: v.picklist(['clean', 'fixed', 'partial', 'unfixed']),
  edits: v.array(v.object({ path: v.string(), text: v.string() })),
  fixed: v.array(v.object({ address: v.string(), attributes: v.array(v.string()) })),
  left: v.array(v.object({ address: v.string(), why: v.string() })),
  /** Why there are no edits, where `left` does not say. */
  problem: v.optional(v.string()),
});

export type FixResult = Omit<v.InferOutput<typeof resultSchema>, 'format'>;

function folderOf({ reports }: Inputs, context: JobContext): string {
  const folder = reportsFolder(reports, context);
  if (!folder) throw new UserError('Input "reports" is required here: name the folder that the steps share.');
  return folder;
}

export function writeResult(result: FixResult, inputs: Inputs, context: JobContext): void {
  writeAtomically(path.join(folderOf(inputs, context), NAME), JSON.stringify({ format: 1, ...result }));
}

/** Undefined if there is none. An artifact may arrive in a folder of its own. */
export function readResult(inputs: Inputs, context: JobContext): FixResult | undefined {
  const folder = folderOf(inputs, context);
  const files = existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: 'utf8' }) : [];
  const file = files.find((each) => path.basename(each) === NAME);
  if (file === undefined) return undefined;
  const text = readText(path.join(folder, file), undefined, NAME);
  const parsed = v.safeParse(v.pipe(v.string(), v.parseJson(), resultSchema), text);
  if (parsed.success) return parsed.output;
  throw new UserError("The plan job's result is not one that this version of steadystate writes.");
}
