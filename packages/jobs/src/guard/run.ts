import { changeSince, pullRequestChange, type Change } from '#core/change';
import { by } from '#core/collections';
import { code, table } from '#core/document';
import { formatLocation } from '#core/errors';
import { globMatcher } from '#core/globs';
import { resolveCommit } from '#core/history';
import type { InputsOf, JobContext, OutcomeOf, Violation } from '#core/job';
import { commitTree, workTree, type Tree } from '#core/tree';
import { count } from '#core/words';
import { readCodeowners } from '#github/codeowners';
import { readEvent } from '#github/event';
import { terraformFileKind } from '#terraform/versions/file-kinds';
import { editsBeyondVersions } from '#terraform/versions/version-diff';
import { baseBranchTree } from '../shared/base-branch.ts';
import { audit } from './audit.ts';
import { unrequiredProviders } from './lock-gains.ts';
import type { spec } from './spec.ts';

type Inputs = InputsOf<typeof spec>;

const REMEDY = 'Move this to a file that has an owner.';

export async function run(inputs: Inputs, context: JobContext): Promise<OutcomeOf<typeof spec>> {
  const compared = await changeAndBase(inputs, context);
  if (!compared) {
    const tree = workTree(context.git);
    const found = await audit(tree, await guardedFiles(tree, inputs, context));
    return outcome(found, 'The guarded files hold nothing but "terraform" blocks.', 'in guarded files');
  }

  const { change, base } = compared;
  const isGuarded = await guardedFiles(base, inputs, context);
  const files = change.files.filter(({ path }) => terraformFileKind(path) && isGuarded(path));
  const found = await editsBeyondVersions(change, files);
  const readable = files.filter(({ path }) => !found.some(({ file }) => file === path));
  const gains = await unrequiredProviders(change, readable);
  const passed =
    files.length === 0 ? 'No guarded file changes.' : `Only versions change in ${count(files.length, 'guarded file')}.`;
  return outcome(found, passed, 'would skip review', gains);
}

async function changeAndBase(
  inputs: Inputs,
  { git, env }: JobContext,
): Promise<{ change: Change; base: Tree } | undefined> {
  const { pullRequest, mergeGroup } = readEvent(env);
  const range = pullRequest ?? mergeGroup;
  if (inputs.base === undefined) {
    return range && { change: await pullRequestChange(git, range), base: await baseBranchTree(git, range) };
  }
  const base = await resolveCommit(git, inputs.base);
  return { change: await changeSince(git, base, range?.head), base: commitTree(git, base) };
}

async function guardedFiles(tree: Tree, inputs: Inputs, { log }: JobContext): Promise<(file: string) => boolean> {
  const codeowners = await readCodeowners(tree);
  const isNamed = globMatcher(inputs.files);
  if (codeowners.file === undefined) {
    if (inputs.files.length > 0) return isNamed;
    log.warning('There is no CODEOWNERS, so every Terraform file is guarded. Add one, or name the files in "files".');
  }
  return (file) => isNamed(file) || codeowners.ownersOf(file).length === 0;
}

function outcome(
  found: Violation[],
  passed: string,
  where: string,
  withRemedy: Violation[] = [],
): OutcomeOf<typeof spec> {
  const violations = [...found.map((each) => ({ ...each, message: `${each.message} ${REMEDY}` })), ...withRemedy].sort(
    by(({ file }) => file),
  );
  const rows = violations.map((violation) => [code(formatLocation(violation)), violation.message]);
  return {
    status: violations.length > 0 ? 'findings' : 'ok',
    headline: violations.length > 0 ? `${count(violations.length, 'violation')} ${where}.` : passed,
    details: [table(['Where', 'What'], rows)],
    annotations: violations,
    outputs: { violations },
  };
}
