import { readConfig } from '#core/config';
import { UserError } from '#core/errors';
import type { JobContext } from '#core/job';
import { isModuleFile, isTerragruntFile, isVarFile } from '#terraform/files/kinds';
import { readersAmong } from '../../pull-request/rollouts.ts';
import { BROKE_OFF, type Reply } from '../reply.ts';
import type { Request, Task } from '../request.ts';
import type { Inputs } from '../spec.ts';
import { haveSameInputs } from './branch.ts';
import { openPullRequestOf, proposeFix } from './pull-request.ts';
import { readResult, type FixResult } from './result-file.ts';
import { nothingToPropose, proposed } from './text.ts';

export async function answerFix({ github }: Request, task: Task, inputs: Inputs, context: JobContext): Promise<Reply> {
  const found = readResult(inputs, context);
  if (!found) return BROKE_OFF;
  await checkResult(found, task);
  if (found.edits.length === 0) return { blocks: nothingToPropose(found, await openPullRequestOf(github, task)) };
  return { blocks: proposed(found, await proposeFix(github, task, found, inputs, context)) };
}

/** Only edits to the files of this state alone, as they are on the branch, may become a pull request. */
async function checkResult({ state: id, commit, edits }: FixResult, { state, tree, branch }: Task): Promise<void> {
  if (id !== state.id || commit !== tree.commit) {
    throw new UserError("The plan job's result is for another state or commit, so nothing was proposed.");
  }
  if (!(await haveSameInputs(state, tree, branch.tip))) {
    throw new UserError(`${branch.name} has changed this state since it was planned. Comment again.`);
  }
  const paths = edits.map(({ path }) => path);
  // On the tip, where another state may have come to read one of them.
  const readersOf = await readersAmong(paths, { tree: branch.tip, config: await readConfig(branch.tip) });
  const kinds = await tree.files();
  const isOwn = (path: string, index: number): boolean =>
    paths.indexOf(path) === index &&
    kinds.get(path) === 'file' &&
    [isModuleFile, isVarFile, isTerragruntFile].some((isOfKind) => isOfKind(path)) &&
    readersOf([path]).join('\n') === state.id;
  if (paths.every(isOwn)) return;
  throw new UserError(
    'The plan job edited a file that is not a Terraform, var or unit file of this state alone, so nothing was proposed.',
  );
}
