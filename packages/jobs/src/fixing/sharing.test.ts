import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { Git } from '#core/git';
import { workTree } from '#core/tree';
import { UNSHARE } from '#terraform/fix/refusal';
import { readCode } from '#terraform/fix/read-code';
import { GIT_ENV, Repo } from '#test/rig/repo';
import { sharedFiles, widestLayout } from './sharing.ts';

const BACKEND = 'terraform {\n  backend "local" {}\n}\n';
const calling = (name: string): string => `module "${name}" {\n  source = "../modules/${name}"\n}\n`;

interface Run {
  modules?: Record<string, string>;
  variables?: string[];
  /** What the backend lists. */
  workspaces?: string[];
}

/** For each file that the state `a` has loaded, why it is not edited. */
async function locks(repo: Repo, { modules = {}, variables = [], workspaces }: Run, id = 'a') {
  const tree = workTree(new Git(repo.dir, true, { env: GIT_ENV }));
  const layout = await widestLayout(tree);
  const state = layout.states.find((each) => each.id === id)!;
  const directories = Object.entries({ '': 'a', ...modules }).map(
    ([key, path]) => [key, join(repo.dir, path)] as const,
  );
  const loaded = { directory: join(repo.dir, 'a'), modules: new Map(directories), variables, env: {} };
  const sharing = (files: readonly string[]) => sharedFiles(state, files, { tree, layout, workspaces });
  const { files, varFiles } = await readCode(state, loaded, 'terraform', { tree, copy: repo.dir, sharing });
  return { varFiles, why: Object.fromEntries([...files.values()].map(({ path, locked }) => [path, locked ?? 'own'])) };
}

test("only a state's own, hand-written files are edited", async () => {
  const repo = Repo.create({
    '.gitignore': 'secret.auto.tfvars\n',
    'steadystate.json5': "{ exclude: ['c'] }",
    'a/main.tf': BACKEND + ['own', 'both', 'excluded', 'twice'].map(calling).join(''),
    'a/made.tf': '// TERRAMATE: GENERATED AUTOMATICALLY DO NOT EDIT\n\nlocals {}\n',
    'a/noted.tf': 'locals {\n  # Do not edit this by hand in the console.\n}\n',
    'a/code.tf.json': '{}',
    'a/secret.auto.tfvars': '',
    'a/.terraform/modules/remote/main.tf': '',
    'b/main.tf': BACKEND + calling('both'),
    'c/main.tf': BACKEND + calling('excluded'),
    'common.auto.tfvars': '',
    'unseen.tfvars': '',
    ...Object.fromEntries(['own', 'both', 'excluded', 'twice'].map((name) => [`modules/${name}/main.tf`, ''])),
  });
  for (const state of ['a', 'b']) symlinkSync('../common.auto.tfvars', join(repo.dir, state, 'linked.auto.tfvars'));
  repo.write({ 'a/new.auto.tfvars': '' });
  const local = Object.fromEntries(['own', 'both', 'excluded', 'twice'].map((name) => [name, `modules/${name}`]));
  const modules = { ...local, again: 'modules/twice', remote: 'a/.terraform/modules/remote' };

  expect(
    (await locks(repo, { modules, variables: ['-var-file', '../unseen.tfvars'], workspaces: ['default'] })).why,
  ).toEqual({
    'a/main.tf': 'own',
    'a/noted.tf': 'own',
    'a/new.auto.tfvars': 'own',
    'modules/own/main.tf': 'own',
    'a/made.tf': expect.stringContaining('a/made.tf is generated'),
    'a/code.tf.json': expect.stringContaining('a/code.tf.json is code in JSON syntax'),
    'a/secret.auto.tfvars': expect.stringContaining('a/secret.auto.tfvars is ignored by git'),
    '.terraform/modules/remote/main.tf': expect.stringContaining(
      'its code is downloaded, generated or outside the repository',
    ),
    'common.auto.tfvars': `common.auto.tfvars is also read by b. ${UNSHARE}`,
    'modules/both/main.tf': `modules/both/main.tf is also read by b. ${UNSHARE}`,
    'modules/excluded/main.tf': `modules/excluded/main.tf is also read by c. ${UNSHARE}`,
    'modules/twice/main.tf': `modules/twice/main.tf serves more than one module call. ${UNSHARE}`,
    'unseen.tfvars': expect.stringContaining('it is not known which states read unseen.tfvars'),
  });
});

test('a workspace has only its own var file, which beats the automatic ones', async () => {
  const repo = Repo.create({
    'steadystate.json5': "{ rules: [{ paths: ['a'], workspaces: ['dev', 'prod'], varFiles: ['{workspace}.tfvars'] }] }",
    'a/main.tf': BACKEND,
    ...Object.fromEntries(['dev', 'prod', 'terraform', 'b.auto'].map((name) => [`a/${name}.tfvars`, ''])),
  });
  const run = { variables: ['-var-file=dev.tfvars'], workspaces: ['dev', 'prod'] };
  const { varFiles, why } = await locks(repo, run, 'a:dev');
  expect(varFiles).toEqual(['a/terraform.tfvars', 'a/b.auto.tfvars', 'a/dev.tfvars']);
  expect(why).toMatchObject({ 'a/main.tf': `a/main.tf is also read by a:prod. ${UNSHARE}`, 'a/dev.tfvars': 'own' });

  const unlisted = await locks(repo, { ...run, workspaces: ['dev', 'prod', 'qa'] }, 'a:dev');
  expect(unlisted.why['a/dev.tfvars']).toMatch(/^other workspaces may read the same files: qa\. List them/);
});

test('where the backend lists no workspaces, code that reads the name of one is not edited', async () => {
  const repo = Repo.create({ 'a/main.tf': `${BACKEND}locals { name = terraform.workspace }\n` });
  expect((await locks(repo, {})).why['a/main.tf']).toContain('as a/main.tf:4 suggests');
});

test('a unit that another depends on keeps its own inputs', async () => {
  const repo = Repo.create({
    'a/terragrunt.hcl': 'inputs = {}\n',
    'a/main.tf': '',
    'b/terragrunt.hcl': 'dependency "a" {\n  config_path = "../a"\n}\n',
    'b/main.tf': '',
  });
  expect((await locks(repo, { workspaces: ['default'] })).why['a/terragrunt.hcl']).toBe('own');
});
