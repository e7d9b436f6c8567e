import { posix } from 'node:path';
import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { memoryTree, type MemoryFiles } from '#test/rig/memory-tree';
import { ModuleGraph } from '../modules/graph.ts';
import { moduleLoader } from '../modules/load.ts';
import { scanTree } from '../modules/scan.ts';
import { calledModules, walkCalls, type ReachedCall } from '../modules/walk.ts';
import { PossibleCalls } from './possible-calls.ts';

const ROOT = 'live/app';
const DIRECTORIES = [ROOT, 'live/app/sub', 'a', 'lib/b', 'lib/c', 'lib/c/d', 'lib/x/y/e', 'f', 'lib/g', '.'];
// At other depths than most of their targets, so that it matters where `..` starts from.
const LINKS = ['link', 'live/app/deep/link'];
// Some would name a directory of the tree, if they were paths.
const REMOTE = ['lib/c/d', 'sub', 'git::https://example.com/a.git//lib/b?ref=v1', 'example.com/lib/c/aws'];
const PLAIN = ['main.tf', 'more.tf', 'main.tf.json', '.hidden.tf', 'main.tf.bak'];
const AMENDING = ['override.tf', 'a_override.tf.json', 'main.tofu', 'main.tofu.json', 'override.tofu'];

const directory = fc.constantFrom(...DIRECTORIES);
const call = fc.oneof(
  { weight: 6, arbitrary: fc.record({ to: directory, end: fc.constantFrom('', '', '/', '/gone/..') }) },
  { weight: 2, arbitrary: fc.record({ to: fc.constantFrom(...LINKS), end: fc.constantFrom('', '', '/d', '/../a') }) },
  { weight: 1, arbitrary: fc.constantFrom(...REMOTE, './gone', '../../../../../a', '..\\b') },
);

function textOf(file: string, calls: [name: string, source: string][]): string {
  if (file.endsWith('.json'))
    return JSON.stringify({ module: Object.fromEntries(calls.map(([name, source]) => [name, { source }])) });
  const blocks = calls.map(([name, source]) => `module "${name}" {\n  source = ${JSON.stringify(source)} # }\n}\n`);
  return `/*\nmodule "old" { source = "../f" }\n*/\nresource "a" "b" {\n  source = "../../a"\n}\n${blocks.join('')}`;
}

/** Trees in which each directory has some files of these names. */
function trees(names: string[]): fc.Arbitrary<MemoryFiles> {
  const file = fc.record({
    name: fc.constantFrom('main.tf', ...names),
    calls: fc.array(call, { minLength: 1, maxLength: 2 }),
    // The end of the name of the file that it links to, which need not be a module file's.
    keptAs: fc.constantFrom(undefined, undefined, undefined, '.tf', '.txt'),
  });
  const modules = fc.tuple(...DIRECTORIES.map(() => fc.array(file, { minLength: 1, maxLength: 3 })));
  return fc.tuple(modules, fc.tuple(...LINKS.map(() => directory))).map(([contents, targets]) => {
    const files: MemoryFiles = {};
    const link = (path: string, target: string) =>
      (files[path] = { symlink: posix.relative(posix.dirname(path), target) || '.' });
    for (const [index, path] of LINKS.entries()) link(path, targets[index]!);
    for (const [index, from] of DIRECTORIES.entries()) {
      for (const { name, calls, keptAs } of contents[index]!) {
        const sources = calls.map((one) =>
          typeof one === 'string' ? one : `./${posix.relative(from, one.to)}${one.end}`.replace('./../', '../'),
        );
        // An override amends the calls of main.tf.
        const prefix = name.includes('override') ? 'main_tf' : name.replaceAll('.', '_');
        const path = posix.join(from, name);
        const realPath = keptAs ? `shared/${index}-${name}-kept${keptAs}` : path;
        files[realPath] = textOf(
          name,
          sources.map((source, n) => [`${prefix}${n}`, source]),
        );
        if (realPath !== path) link(path, realPath);
      }
    }
    return files;
  });
}

async function walks(files: MemoryFiles, tool: 'terraform' | 'tofu') {
  const tree = memoryTree(files);
  const scan = await scanTree(tree);
  const fast = [...PossibleCalls.of(scan.index, new ModuleGraph(scan), ROOT).visits.keys()].sort();
  const load = moduleLoader(tree, tool);
  // A call of a directory with no code fails `init`, and loads nothing.
  const calls = (await walkCalls(await load(ROOT), load)).filter(({ called }) => called?.files.length);
  return { fast, calls, full: [...new Set([ROOT, ...calledModules(calls).map((module) => module.directory)])].sort() };
}

const isAbove = ({ through, called }: ReachedCall) => through.some(({ module }) => module === called);
const SHAPES: Record<string, (call: ReachedCall, all: ReachedCall[]) => boolean> = {
  'four calls deep': ({ through }) => through.length >= 3,
  'a cycle': isAbove,
  'a diamond': (one, all) =>
    all.some((other) => other.called === one.called && other.module !== one.module && ![one, other].some(isAbove)),
  'a linked folder': ({ call }) => call.source!.includes('link'),
  'a linked file': ({ call }) => call.file.realPath !== call.file.path,
  JSON: ({ call }) => call.file.path.endsWith('.json'),
};
const AMENDED_SHAPES: typeof SHAPES = {
  'an override': ({ call }) => call.overrides.length > 0,
  'a .tofu file': ({ call }) => call.file.path.includes('.tofu'),
};

const RUNS = 150;

describe('PossibleCalls, against walkCalls', () => {
  test.each([
    { name: 'finds the same directories in plain Terraform', names: PLAIN, shapes: SHAPES, exactly: true },
    {
      name: "finds at least each tool's with overrides and .tofu files",
      names: [...PLAIN, ...AMENDING],
      shapes: { ...SHAPES, ...AMENDED_SHAPES },
      exactly: false,
    },
  ])('$name', async ({ names, shapes, exactly }) => {
    const seen: string[] = [];
    const property = fc.asyncProperty(trees(names), async (files) => {
      const [terraform, tofu] = [await walks(files, 'terraform'), await walks(files, 'tofu')];
      for (const { fast, full } of [terraform, tofu])
        expect(fast).toEqual(exactly ? full : expect.arrayContaining(full));
      for (const [shape, has] of Object.entries(shapes))
        if (tofu.calls.some((one) => has(one, tofu.calls))) seen.push(shape);
      if (tofu.fast.length < DIRECTORIES.length) seen.push('a directory out of reach');
    });
    await fc.assert(property, { seed: 1, numRuns: RUNS });

    const isRare = (shape: string) => seen.filter((other) => other === shape).length < RUNS / 10;
    expect([...Object.keys(shapes), 'a directory out of reach'].filter(isRare)).toEqual([]);
  });
});
