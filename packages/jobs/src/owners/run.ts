import path from 'node:path';
import { readConfig } from '#core/config';
import { code, table } from '#core/document';
import { formatLocation, UserError } from '#core/errors';
import { FileIndex } from '#core/file-index';
import type { JobContext } from '#core/job';
import { isOutside, isWithin, nameOf, normalizePath } from '#core/paths';
import { workTree, type Tree } from '#core/tree';
import { count, figure } from '#core/words';
import { readCodeowners } from '#github/codeowners';
import { directoryOf } from '#terraform/states/ids';
import { directoryRule } from '../selection/state-owners.ts';
import type { Inputs, Outcome } from './spec.ts';

export async function run(inputs: Inputs, { git, log }: JobContext): Promise<Outcome> {
  const tree = workTree(git);
  const codeowners = await readCodeowners(tree);
  for (const line of codeowners.skipped) log.warning(line.message, line);
  const { file } = codeowners;

  const isFile = await fileTest(tree);
  const answers = (inputs.paths ?? (await stateIds(tree))).map((typed) => {
    const name = repositoryPath(typed, git.root);
    const asFile = !typed.endsWith('/') && isFile(name);
    return { name, rule: asFile ? codeowners.ruleFor(name) : directoryRule(codeowners, directoryOf(name)) };
  });
  const rows = answers.map(({ name, rule }) => [
    code(name),
    rule?.owners.length ? code(rule.owners.join(' ')) : 'none',
    file && rule ? code(`${formatLocation({ file, line: rule.line })} ${rule.pattern}`) : '',
  ]);
  const owned = answers.filter(({ rule }) => rule?.owners.length).length;
  return {
    status: 'ok',
    headline: file
      ? `${file} gives owners to ${figure(owned)} of ${count(answers.length, 'path')}.`
      : 'There is no CODEOWNERS in .github/, at the root or in docs/.',
    details: [table(['Path', 'Owners', 'Rule'], rows)],
    outputs: {},
    json: { owners: Object.fromEntries(answers.map(({ name, rule }) => [name, rule?.owners ?? []])) },
  };
}

/** Loaded late, so that a question about one path does not wait for the HCL parser. */
async function stateIds(tree: Tree): Promise<string[]> {
  const { allStates } = await import('#terraform/states/discover');
  return (await allStates(tree, await readConfig(tree))).states.map(({ id }) => id);
}

function repositoryPath(typed: string, root: string): string {
  const relative = isWithin(typed, root) ? path.relative(root, typed) : typed;
  const name = normalizePath(path.posix.normalize(relative));
  if (!isOutside(name)) return name;
  throw new UserError(`"${typed}" is outside the repository. Name paths from its root.`);
}

/** A path that does not exist yet is a file if its name has a dot. */
async function fileTest(tree: Tree): Promise<(name: string) => boolean> {
  const files = await tree.files();
  const index = await FileIndex.of(tree);
  return (name) => files.has(name) || (!index.isDirectory(directoryOf(name)) && nameOf(name).includes('.'));
}
