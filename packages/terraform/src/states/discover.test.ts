import { describe, expect, test } from '@jest/globals';
import { readConfig } from '#core/config';
import { memoryChange, memoryTree, type MemoryFiles } from '#test/rig/memory-tree';
import { pinnedVersion } from '../versions/tool-pins.ts';
import { affectedStates, allStates } from './discover.ts';

const BACKEND = 'terraform {\n  backend "s3" {}\n}\n';
const RESOURCE = 'resource "null_resource" "a" {}\n';
const call = (source: string) => `module "m" {\n  source = "${source}"\n}\n`;
const output = (value: string) => `output "o" {\n  value = ${value}\n}\n`;
const config = (value: object) => ({ 'steadystate.json5': JSON.stringify(value) });

async function all(files: MemoryFiles) {
  const tree = memoryTree(files);
  return allStates(tree, await readConfig(tree));
}

async function affected(files: MemoryFiles, edits: MemoryFiles) {
  const change = memoryChange(files, edits);
  return affectedStates(change, await readConfig(change.after));
}

const ids = ({ states }: { states: { id: string }[] }) => states.map(({ id }) => id);
const touching = async (files: MemoryFiles, file: string) =>
  ids(await affected(files, { [file]: `${(files[file] as string | undefined) ?? ''}\n` }));

describe('roots', () => {
  test.each<[string, MemoryFiles, string[]]>([
    ['a backend', { 'a b --/main.tf': BACKEND, 'main.tf': BACKEND }, ['.', 'a b --']],
    ['a cloud block', { 'a/x.tofu': 'terraform {\n  cloud {}\n}' }, ['a']],
    ['JSON', { 'a/x.tf.json': '\uFEFF{"terraform": [{"backend": {"s3": {}}}]}' }, ['a']],
    ['a byte order mark and CRLF', { 'a/x.tf': `\uFEFF${BACKEND.replaceAll('\n', '\r\n')}`, 'a/y.tf': '' }, ['a']],
    [
      'a lock file, unless called',
      { 'a/x.tf': call('../b'), 'a/.terraform.lock.hcl': '', 'b/x.tf': '', 'b/.terraform.lock.hcl': '' },
      ['a'],
    ],
    ['not a lock file alone', { 'a/.terraform.lock.hcl': '' }, []],
    ['not a provider', { 'a/x.tf': 'provider "aws" {}' }, []],
    ['not a backend in a comment or a string', { 'a/x.tf': `/*\n${BACKEND}*/\n${output(`<<E\n${BACKEND}E`)}` }, []],
    ["not a resource's backend block", { 'a/x.tf': 'resource "a" "b" {\n  backend {}\n}' }, []],
    ['not hidden or downloaded files', { 'a/.x.tf': BACKEND, 'a/.terraform/modules/m/x.tf': BACKEND }, []],
    ['a symlinked backend', { 'shared/backend.txt': BACKEND, 'a/b.tf': { symlink: '../shared/backend.txt' } }, ['a']],
    ['not a folder of shared files', { 'shared/b.tf': BACKEND, 'a/b.tf': { symlink: '../shared/b.tf' } }, ['a']],
    ['one that another copies', { 'b/x.tf': BACKEND + RESOURCE, 'a/x.tf': { symlink: '../b/x.tf' } }, ['a', 'b']],
    ['a backend, even if called', { 'a/x.tf': BACKEND + call('../b'), 'b/x.tf': BACKEND }, ['a', 'b']],
    [
      'an exception to exclude',
      { 't/a/x.tf': BACKEND, 't/real/x.tf': BACKEND, ...config({ exclude: ['t/**', '!t/real'] }) },
      ['t/real'],
    ],
    [
      'include and exclude',
      { 'box/a/x.tf': '', 'box/docs/x.md': '', 't/a/x.tf': BACKEND, ...config({ include: ['box/*'], exclude: ['t'] }) },
      ['box/a'],
    ],
    [
      'workspaces',
      { 'a/x.tf': BACKEND, ...config({ rules: [{ paths: ['a'], workspaces: ['q', 'p'] }] }) },
      ['a:p', 'a:q'],
    ],
  ])('%s', async (_, files, expected) => {
    expect(ids(await all(files))).toEqual(expected);
  });

  test('settings have {path} and {workspace} filled in', async () => {
    const rule = {
      paths: ['a'],
      workspaces: ['p'],
      backendConfig: ['key={path}/{workspace}'],
      matrix: { env: '{workspace}' },
    };
    const { states } = await all({ 'a/x.tf': BACKEND, ...config({ rules: [rule] }) });
    expect(states[0]?.settings).toMatchObject({ backendConfig: ['key=a/p'], matrix: { env: 'p' } });
  });

  test('more than 50,000 are refused', async () => {
    const workspaces = Array.from({ length: 50_001 }, (_, index) => `w${index}`);
    await expect(all({ 'a/x.tf': BACKEND, ...config({ rules: [{ paths: ['a'], workspaces }] }) })).rejects.toThrow(
      'limit of 50,000 states',
    );
  });
});

describe('what a change affects', () => {
  const files: MemoryFiles = {
    '.terraform-version': '1.9.8',
    '.tool-versions': 'nodejs 24',
    'a/main.tf': BACKEND + call('../m/one') + 'resource "x" "y" {\n  source = "./nested"\n}\n',
    'a/nested/main.tf': BACKEND,
    'a/nested/.terraform-version': '1.5.7',
    'a/nested/shared.tf': { symlink: '../../shared/link.tf' },
    'b/main.tf.json': JSON.stringify({
      terraform: { cloud: {} },
      module: { m: { source: '../linked' } },
      locals: { a: '${file("x.txt")}' },
    }),
    linked: { symlink: 'm/two' },
    'shared/link.tf': { symlink: 'real.tf' },
    'shared/real.tf': RESOURCE,
    'm/one/main.tf': call('../two'),
    'm/two/main.tf': call('../three') + output('file("per-root.txt")'),
    'm/three/main.tf': call('../one'),
  };

  test.each([
    ['a/main.tf', ['a']],
    ['a/new.tf', ['a']],
    ['a/.terraform.lock.hcl', ['a']],
    ['a/prod.tfvars', ['a']],
    ['a/README.md', []],
    ['a/docs/x.tf', []],
    ['a/nested/main.tf', ['a/nested']],
    ['a/per-root.txt', ['a']],
    ['b/per-root.txt', ['b']],
    ['b/x.txt', ['b']],
    ['m/three/main.tf', ['a', 'b']],
    ['m/three/.terraform.lock.hcl', []],
    ['m/two/per-root.txt', []],
    ['shared/real.tf', ['a/nested']],
    ['.terraform-version', ['a', 'b']],
    ['.tool-versions', []],
  ])('%s', async (file, expected) => {
    expect(await touching(files, file)).toEqual(expected);
  });

  test('a symlink that is pointed elsewhere, at any step of the way', async () => {
    expect(ids(await affected(files, { linked: { symlink: 'm/one' } }))).toEqual(['b']);
    expect(ids(await affected(files, { 'shared/link.tf': { symlink: 'other.tf' } }))).toEqual(['a/nested']);
  });

  test('a version file that is added or removed', async () => {
    expect(ids(await affected(files, { 'a/nested/.terraform-version': null }))).toEqual(['a/nested']);
    expect(ids(await affected(files, { 'a/.terraform-version': '1.6.0' }))).toEqual(['a']);
  });

  test('the reason is the chain of calls', async () => {
    const { states } = await affected(files, { 'm/three/x.tf': '' });
    expect(states[0]?.reasons).toEqual([
      'm/three/x.tf is in module m/three, called by m/two, called by m/one, called by this state.',
    ]);
  });

  test('a module that only the base called', async () => {
    const before = { 'a/main.tf': BACKEND + call('../m'), 'm/main.tf': RESOURCE };
    for (const module of [null, '']) {
      const { states } = await affected(before, { 'a/main.tf': BACKEND, 'm/main.tf': module });
      expect(states).toMatchObject([{ id: 'a', changedFiles: ['a/main.tf', 'm/main.tf'], deleted: false }]);
    }
  });

  test('every changed file is kept, however few reasons are shown', async () => {
    const edits = Object.fromEntries(Array.from({ length: 30 }, (_, index) => [`a/f${index}.tf`, '']));
    const [state] = (await affected(files, edits)).states;
    expect([state?.changedFiles.length, state?.reasons.at(-1)]).toEqual([30, 'It reads 20 more changed files.']);
  });

  test.each<[string, MemoryFiles]>([
    ['removed', { 'a/main.tf': null }],
    ['left without its backend', { 'a/main.tf': RESOURCE }],
  ])('a root that is %s is reported as deleted', async (_, edits) => {
    const { states } = await affected({ 'a/main.tf': BACKEND }, edits);
    expect(states).toMatchObject([{ id: 'a', deleted: true, changedFiles: ['a/main.tf'] }]);
    expect(states[0]?.reasons[0]).toContain('deleted');
  });
});

describe('the config', () => {
  const rule = {
    paths: ['a'],
    workspaces: ['p', 'q'],
    varFiles: ['{workspace}.tfvars'],
    backendConfig: ['../b.hcl', 'k=v'],
    watch: ['conf/{workspace}', '{path}/../beside'],
  };
  const files = { 'a/main.tf': BACKEND, 'b/main.tf': BACKEND, ...config({ rules: [rule] }) };

  test.each([
    ['a/p.tfvars', ['a:p']],
    ['b.hcl', ['a:p', 'a:q']],
    ['conf/q/deep/x.yaml', ['a:q']],
    ['beside/x', ['a:p', 'a:q']],
    ['steadystate.json5', []],
  ])('%s', async (file, expected) => {
    expect(await touching(files, file)).toEqual(expected);
  });

  test('a changed rule affects its states, and a removed workspace is deleted', async () => {
    const { states } = await affected(
      files,
      config({
        rules: [
          { ...rule, workspaces: ['p'] },
          { paths: ['b'], tool: 'tofu' },
        ],
      }),
    );
    expect(states).toMatchObject([
      { id: 'a:q', deleted: true, changedFiles: ['steadystate.json5'] },
      { id: 'b', deleted: false, changedFiles: ['steadystate.json5'] },
    ]);
  });

  test('a path and its default workspace are one state', async () => {
    const plain = { 'a/main.tf': BACKEND, ...config({}) };
    const listing = (...workspaces: string[]) => config({ rules: [{ paths: ['a'], workspaces }] });
    expect(ids(await affected(plain, listing('default')))).toEqual([]);
    expect(ids(await affected({ ...plain, ...listing('default') }, config({})))).toEqual([]);
    expect(ids(await affected(plain, listing('default', 'p')))).toEqual(['a:p']);
    expect((await affected(plain, { ...listing('default'), 'a/x.tf': '' })).states).toMatchObject([
      { id: 'a:default', deleted: false, reasons: ['a/x.tf is one of its own files.'] },
    ]);
  });

  test('ignoreWorkspaces alone affects no state', async () => {
    const rules = [rule, { paths: ['a', 'b'], ignoreWorkspaces: ['pr-*'] }];
    expect(ids(await affected(files, config({ rules })))).toEqual([]);
  });

  test('mending a broken config affects every state', async () => {
    expect(ids(await affected({ ...files, 'steadystate.json5': '{' }, config({})))).toEqual(['a', 'b']);
  });
});

describe('paths', () => {
  const reading = (value: string): MemoryFiles => ({
    'live/a/main.tf': BACKEND + call('../../m'),
    'live/b/main.tf': BACKEND,
    'm/main.tf': output(value),
    'm/locals.tf':
      'locals {\n  dir = "${path.module}/t"\n  by = { x = "x.txt", y = "y.txt" }\n  loop = local.loop\n}\n',
    'm/t/link': { symlink: '../../far.txt' },
  });

  test.each([
    ['templatefile(\n# why\n"${path.module}/../x.tpl", {})', 'x.tpl', 'm/x.tpl'],
    ['filebase64sha256("${path.root}/x")', 'live/a/x', 'm/x'],
    ['file("${path.cwd}/${path.module}/x")', 'm/x', 'live/a/x'],
    ['file("${dirname(abspath(path.root))}/x")', 'live/x', 'x'],
    ['fileexists("${local.dir}/x")', 'm/t/x', 'm/t/y'],
    ['file(format("%s/%s", local.dir, local.by.x))', 'm/t/x.txt', 'm/t/y.txt'],
    ['file(join("/", [path.module, local.by[var.key]]))', 'm/y.txt', 'm/z.txt'],
    ['file(var.on ? "x" : "y")', 'live/a/y', 'live/a/z'],
    ['fileset(path.module, "t/**/*.{json,yaml}")', 'm/t/deep/x.yaml', 'm/t/x.txt'],
    ['"${path.module}/t"', 'far.txt', 'm/other'],
    ['local.dir', 'm/t/chart.yaml', 'm/other'],
    ['<<E\n${file("x")}\nE', 'live/a/x', 'live/b/x'],
    ['file(var.on ? "x" : "")', 'live/a/x', 'live/a/README.md'],
    ['"${local.dir}/chart"', 'm/t/chart/Chart.yaml', 'm/t/other'],
    ['format("%s/chart", path.module)', 'm/chart/Chart.yaml', 'm/other'],
    ['"${path.module}/../p/${var.name}.json"', 'p/x.json', 'p/x.md'],
    ['["../data"]', 'live/data/x', 'live/data/x.tf'],
    ['["../", "./", "./x"]', 'live/a/x', 'live/a/README.md'],
  ])('%s reads %s and not %s', async (value, read, unread) => {
    expect(await touching(reading(value), read)).toEqual(['live/a']);
    expect(await touching(reading(value), unread)).toEqual([]);
    expect((await all(reading(value))).unresolved).toEqual([]);
  });

  test.each([
    ['file("${local.dir}/x-${var.name}.json")', 'm/t/any', 'm/any'],
    ['file(var.path)', 'm/t/any', 'any'],
    ['file(local.loop)', 'm/any', 'any'],
    ['file("${path.module}/../${var.name}.json")', 'deep/x.json', 'docs/x.md'],
  ])('%s is unresolved, and watches %s and not %s', async (value, watched, other) => {
    expect(await touching(reading(value), watched)).toEqual(['live/a']);
    expect(await touching(reading(value), other)).toEqual([]);
    expect((await all(reading(value))).unresolved).toEqual([
      { file: 'm/main.tf', line: 2, message: expect.stringContaining('"watch"') },
    ]);
  });

  test('a file name that is handed to a module counts as read', async () => {
    const files = { 'a/main.tf': `${BACKEND}module "m" {\n  source = "x/y/z"\n  policy = "iam/p.json"\n}\n` };
    expect([await touching(files, 'a/iam/p.json'), await touching(files, 'a/iam/q.json')]).toEqual([['a'], []]);
  });

  test.each([
    ['module "m" {\n  source = "x/y/z"\n  code_dir = "src"\n}', 'a/src/index.js'],
    ['variable "v" {\n  default = "../common.yaml"\n}', 'common.yaml'],
    ['resource "helm_release" "r" {\n  chart = "charts/app"\n}', 'a/charts/app/values.yaml'],
    ['resource "aws_s3_object" "r" {\n  source = "../site/index.html"\n}', 'site/index.html'],
    ['data "local_file" "d" {\n  filename = "list.txt"\n}', 'a/list.txt'],
  ])('%j names %s', async (block, file) => {
    const files = { 'a/main.tf': BACKEND, 'a/more.tf': block };
    expect([await touching(files, file), await touching(files, 'a/README.md')]).toEqual([['a'], []]);
  });

  test.each(['resource "a" "b" {\n', 'not HCL at all'])('%j is unresolved whatever the change', async (text) => {
    const found = await affected({ 'a/main.tf': BACKEND, 'a/x.tf': text, 'b/main.tf': BACKEND }, { 'b/x.tf': '' });
    expect(found).toMatchObject({ states: [{ id: 'b' }], unresolved: [{ file: 'a/x.tf' }] });
  });

  test("a computed path does not take in other states' code", async () => {
    expect(await touching(reading('file("../${var.name}")'), 'live/b/main.tf')).toEqual(['live/b']);
    const pinned = { ...reading('file("../${var.name}")'), 'live/b/.terraform-version': '1.9.8' };
    expect(await touching(pinned, 'live/b/.terraform-version')).toEqual(['live/b']);
  });

  test('a computed path in a root at the top does not take in every change', async () => {
    const files = { 'main.tf': BACKEND + output('file(var.path)') };
    expect([await touching(files, 'x.json'), await touching(files, 'docs/x.md')]).toEqual([['.'], []]);
  });

  test('a file that does not parse is unresolved, and its state is still found with its modules', async () => {
    const files = { 'a/main.tf': `${BACKEND + call('../m')}resource "a" {{\n`, 'b/main.tf': BACKEND, 'm/main.tf': '' };
    expect(await all(files)).toMatchObject({ states: [{ id: 'a' }, { id: 'b' }], unresolved: [{ file: 'a/main.tf' }] });
    expect([await touching(files, 'm/main.tf'), await touching(files, 'b/main.tf')]).toEqual([['a'], ['b']]);
  });
});

describe('pinned versions', () => {
  test.each([
    ['.terraform-version', '\uFEFF# pin\r\nv1.9.8\r\n', 'terraform'],
    ['.opentofu-version', '1.9.8', 'tofu'],
    ['.tool-versions', 'terraform-docs 0.1.0\nterraform\t1.9.8 # pin', 'terraform'],
    ['.tool-versions', 'terraform 1.0.0\nopentofu 1.9.8', 'tofu'],
    ['mise.toml', '[tools]\n"aqua:hashicorp/terraform" = "1.9.8"', 'terraform'],
    ['.config/mise.toml', "[tools]\nterraform = { version = '1.9.8' }", 'terraform'],
  ] as const)('%s holding %j', async (name, text, tool) => {
    const tree = memoryTree({ '.terraform-version': '0.1.0', [`a/${name}`]: text, 'a/b/.tool-versions': 'nodejs 24' });
    expect(await pinnedVersion(tree, 'a/b', tool)).toMatchObject({ version: '1.9.8', file: `a/${name}` });
  });
});

test('a folder of linked files stays no state when it has a version file of its own', async () => {
  const files = {
    'shared/backend.tf': BACKEND,
    'shared/mise.toml': '',
    'a/backend.tf': { symlink: '../shared/backend.tf' },
  };
  expect(ids(await all(files))).toEqual(['a']);
});

test('a config that is not named .hcl is read, whichever local needs it first', async () => {
  const unit = `locals {
    notes = file("\${local.env.locals.name}.txt")
    env   = read_terragrunt_config("env.json")
  }
  terraform {
    source = "../modules/\${local.env.locals.name}"
  }\n`;
  const files = {
    'u/terragrunt.hcl': unit,
    'u/env.json': '{"locals": {"name": "a"}}',
    'modules/a/main.tf': '',
    'modules/b/main.tf': '',
  };
  expect([await touching(files, 'modules/a/main.tf'), await touching(files, 'modules/b/main.tf')]).toEqual([['u'], []]);
});

test('a value that only the full parser finds fault with is unresolved, on its line', async () => {
  const { unresolved } = await all({ 'a/main.tf': BACKEND + output('file("a" "b")') });
  expect(unresolved).toMatchObject([{ file: 'a/main.tf', line: 5, message: expect.stringContaining('Cannot read') }]);
});
