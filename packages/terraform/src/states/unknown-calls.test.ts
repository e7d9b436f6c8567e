import { describe, expect, test } from '@jest/globals';
import { readConfig } from '#core/config';
import { memoryChange, type MemoryFiles } from '#test/rig/memory-tree';
import { affectedStates } from './discover.ts';

const BACKEND = 'terraform {\n  backend "s3" {}\n}\n';
const call = (source: string) => `module "m" {\n  source = ${source}\n}\n`;
const root = (source: string) => ({ 'live/app/main.tf': BACKEND + call(source) });
const unit = (text: string) => ({ 'live/app/terragrunt.hcl': text });
const source = (value: string) => unit(`terraform {\n  source = ${value}\n}\n`);
const hook = (type: string, commands: string, execute: string) =>
  unit(`terraform {\n  ${type} "h" {\n    commands = ${commands}\n    execute = ${execute}\n  }\n}\n`);
const watching = (...watch: string[]) => ({
  'steadystate.json5': JSON.stringify({ rules: [{ paths: ['live/app'], watch }] }),
});

const COMMON = {
  'live/other/main.tf': BACKEND,
  'modules/a/main.tf': call('"../inner"'),
  'modules/a/README.md': '',
  'modules/inner/main.tf': 'output "o" {\n  value = file("${path.module}/data.json")\n}\n',
  'modules/inner/data.json': '',
  'modules/b/main.tf': '',
};
const WATCHED = ['modules/a/main.tf', 'modules/a/README.md', 'modules/inner/main.tf', 'modules/inner/data.json'];
const ANY_MODULE = ['modules/a/main.tf', 'modules/inner/main.tf', 'modules/inner/data.json', 'modules/b/main.tf'];

/** Which of the common files, and of `others`, affect `live/app`, and what is unresolved. */
async function discover(files: MemoryFiles, others: Record<string, string> = {}) {
  const edits = Object.entries({ ...COMMON, ...others }).map(([file, text]) => [file, `${text}\n`]);
  const change = memoryChange({ ...COMMON, ...others, ...files }, Object.fromEntries(edits));
  const { states, unresolved } = await affectedStates(change, await readConfig(change.after));
  return { reads: new Set(states.find(({ id }) => id === 'live/app')?.changedFiles), unresolved };
}

describe.each<[string, MemoryFiles, string]>([
  ['a variable', root('var.source'), 'This source cannot be worked out'],
  ['a path to no module', root('"../../vendored"'), 'leads to no committed module'],
  ['a path out of the repository', root('"../../../checkout/modules/a"'), 'leads to no committed module'],
  ['an absolute path', root('"/srv/checkout/modules/a"'), 'leads to no committed module'],
  ['run_cmd', source('run_cmd("./which")'), 'This source cannot be worked out'],
  ['a hook', hook('before_hook', '["plan"]', '["make"]'), 'This hook may write code'],
  ['a hook with computed commands', hook('after_hook', 'local.all', '["make"]'), 'This hook may write code'],
  [
    'a hook in JSON',
    {
      'live/app/terragrunt.hcl.json': JSON.stringify({
        terraform: { before_hook: { h: { commands: ['init'], execute: ['make'] } } },
      }),
    },
    'This hook may write code',
  ],
  [
    'generated text',
    unit('generate "g" {\n  path = "x.tf"\n  contents = get_env("CODE")\n}\n'),
    'This generate block may write code',
  ],
])('a call through %s', (_, files, problem) => {
  const open = {
    reads: new Set(ANY_MODULE),
    unresolved: [{ file: Object.keys(files)[0], line: expect.any(Number), message: expect.stringContaining(problem) }],
  };

  test('may reach any module, but no other root', async () => {
    expect(await discover(files)).toEqual(open);
  });

  test('reaches only what watch names, and what that calls and reads', async () => {
    expect(await discover({ ...files, ...watching('modules/a') })).toEqual({ reads: new Set(WATCHED), unresolved: [] });
  });

  test('reaches nothing with an empty watch', async () => {
    expect(await discover({ ...files, ...watching() })).toEqual({ reads: new Set(), unresolved: [] });
  });

  test('stays open when watch names only data', async () => {
    expect(await discover({ ...files, ...watching('config/**') })).toEqual(open);
  });
});

test.each<[string, MemoryFiles]>([
  ['a remote source with a computed ref', root('"git::https://example.com/m.git?ref=${var.ref}"')],
  ['a computed registry address', source('"tfr:///a/b/${get_env("CLOUD")}"')],
  ['a hook that lints', hook('before_hook', '["plan"]', '["tflint", "--chdir=../../modules/a"]')],
  ['a hook after the plan', hook('after_hook', '["plan"]', '["make"]')],
  ['a hook on apply', hook('before_hook', '["apply"]', '["make"]')],
  [
    'unknown text inside a generated provider',
    unit('generate "g" {\n  path = "x.tf"\n  contents = <<E\nprovider "aws" {\n${get_env("MORE")}\n}\nE\n}\n'),
  ],
])('%s calls nothing here', async (_, files) => {
  expect(await discover(files)).toEqual({ reads: new Set(), unresolved: [] });
});

test("the files that a hook's command names are read, even another root's", async () => {
  const files = hook(
    'before_hook',
    '["init"]',
    '["sh", "-c", "./prepare.sh && cp ${get_repo_root()}/live/other/main.tf ."]',
  );
  const { reads } = await discover({ ...files, ...watching() }, { 'live/app/prepare.sh': '' });
  expect(reads).toEqual(new Set(['live/app/prepare.sh', 'live/other/main.tf']));
});

test('an include that cannot be worked out may be any shared file, until watch names one', async () => {
  const files = unit('include "i" {\n  path = get_env("PARENT")\n}\n');
  const others = { 'common/a.hcl': '', 'common/b.hcl': '' };
  expect(await discover(files, others)).toMatchObject({
    reads: new Set([...ANY_MODULE, ...Object.keys(others)]),
    unresolved: [{ file: 'live/app/terragrunt.hcl', message: expect.stringContaining('outside a root') }],
  });
  expect(await discover({ ...files, ...watching('common/a.hcl', 'modules/a') }, others)).toEqual({
    reads: new Set([...WATCHED, 'common/a.hcl']),
    unresolved: [],
  });
});

test('the reason names the call', async () => {
  const change = memoryChange({ ...COMMON, ...root('var.source') }, { 'modules/b/main.tf': '\n' });
  expect((await affectedStates(change, await readConfig(change.after))).states).toMatchObject([
    {
      id: 'live/app',
      reasons: [
        'modules/b/main.tf may be loaded by this state, since the source at live/app/main.tf:5 cannot be worked out.',
      ],
    },
  ]);
});
