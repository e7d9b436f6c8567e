import { join } from 'node:path';
import { beforeAll, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { writeFiles } from '#test/rig/files';
import { succeeded } from '#test/rig/process';
import { startRegistry, type Registry } from '#test/rig/registry/registry';
import { Repo } from '#test/rig/repo';
import { runCommand } from '#test/rig/run-command';
import { tempDir } from '#test/rig/temp';
import { BACKEND, LOCK, lockInPlace, requiring } from './lock-fixtures.ts';

const RUNS = Number(process.env.LOCK_PROPERTY_RUNS ?? 15);
const SOURCES = ['hashicorp/cloud', 'acme/cloud', 'Acme-Labs/dns', 'registry.terraform.io/acme/dns'];
const VERSIONS = ['0.9.0', '1.2.0', '1.2.7', '1.10.0', '2.0.0', '2.1.0-beta.1'];
const platforms = ['windows_amd64'];

// Each allows 1.2.0, so that every tree can be locked.
const term = fc.constantFrom(
  ...['1.2.0', '= 1.2', '>=0.9', '> 1', '>= 1.2', '>= 1.2.0-rc.1', '> 0.9.0', '~> 1', '~> 1.0', '~> 1.2', '~>1.2.0'],
  ...['< 2', '<= 1.10.0', '<= 1.2', '< 1.10', '!= 2.0', '!= 1.10.0', '<= 2', '< 3.0.0'],
);
const constraint = fc.array(term, { minLength: 1, maxLength: 2 }).map((terms) => terms.join(', '));

const module = fc.record({
  declared: fc.uniqueArray(fc.record({ source: fc.constantFrom(...SOURCES), version: fc.option(constraint) }), {
    selector: ({ source }) => source,
    maxLength: 2,
  }),
  overridden: fc.option(constraint, { freq: 2 }),
  implied: fc.constantFrom(
    '',
    'resource "cloud_a" "b" {}',
    'data "x_a" "b" { provider = cloud }',
    'provider "cloud" {}',
  ),
  extension: fc.constantFrom('tf', 'tf', 'tf.json', 'tofu'),
  calls: fc.subarray([0, 1, 2]),
  remote: fc.boolean(),
});
type Module = typeof module extends fc.Arbitrary<infer Value> ? Value : never;

/** Modules call only those numbered above `rank`, so there is no cycle. */
function filesOf(directory: string, rank: number, { declared, overridden, implied, extension, calls, remote }: Module) {
  const entries = declared.map(({ source, version }, n) => [`p${n}`, { source, ...(version && { version }) }] as const);
  const native = entries.map(([name, entry]) => `${name} = ${JSON.stringify(entry)}\n`).join('');
  const json = JSON.stringify({ terraform: { required_providers: Object.fromEntries(entries) } });
  const main = [
    rank < 0 ? `${BACKEND}resource "anchor_a" "b" {}` : 'resource "terraform_data" "a" {}',
    implied,
    ...calls.filter((callee) => callee > rank).map((callee) => `module "m${callee}" { source = "../m${callee}" }`),
    remote && rank === 1 ? 'module "remote" { source = "acme/remote/cloud" }' : '',
  ];
  const override = `terraform {\nrequired_providers {\np0 = { source = "acme/cloud", version = "${overridden}" }\n}\n}\n`;
  return {
    [`${directory}/main.tf`]: `${main.join('\n')}\n`,
    [`${directory}/versions.${extension}`]:
      extension === 'tf.json' ? json : `terraform {\nrequired_providers {\n${native}}\n}\n`,
    ...(overridden && { [`${directory}/a_override.tf`]: override }),
  };
}

const three = fc.tuple(module, module, module);
const tree = fc.tuple(three, three).map(([roots, modules]) => ({
  ...Object.assign({}, ...roots.map((root, n) => filesOf(`r${n}`, -1, root))),
  ...Object.assign({}, ...modules.map((child, n) => filesOf(`m${n}`, n, child))),
}));

let registry: Registry;

beforeAll(async () => {
  registry = await startRegistry({ empty: true });
  for (const source of [...SOURCES, 'hashicorp/anchor']) registry.publishProvider(source, VERSIONS);
  registry.publishModule('acme/remote/cloud', '1.0.0', { 'main.tf': requiring({ 'acme/cloud': '< 1.10' }) });
});

test.each([
  ['terraform', 1],
  ['tofu', 2],
])(
  "our lock files equal %s's own, byte for byte",
  async (tool, seed) => {
    // r0 has no lock file yet, and the others an old one.
    const outdated = writeFiles(tempDir(), { 'main.tf': requiring({ 'hashicorp/anchor': '0.9.0' }) });
    const old = await lockInPlace(outdated, registry.env, { tool });
    const property = fc.asyncProperty(tree, async (generated) => {
      const files = { ...generated, [`r1/${LOCK}`]: old, [`r2/${LOCK}`]: old };
      const [ours, theirs] = [new Repo(writeFiles(tempDir(), files)), writeFiles(tempDir(), files)];
      const args = ['lock', '--create', '--scope=all', `--tool=${tool}`, `--platforms=${platforms.join()}`];
      const { stderr } = succeeded(await runCommand(args, { cwd: ours.dir, env: registry.env }));
      // The short way is what is on trial.
      expect(stderr).not.toContain('in doubt');
      for (const root of ['r0', 'r1', 'r2']) {
        expect(ours.read(`${root}/${LOCK}`)).toBe(
          await lockInPlace(join(theirs, root), registry.env, { tool, platforms }),
        );
      }
    });
    await fc.assert(property, { seed, numRuns: RUNS, endOnFailure: true });
  },
  RUNS * 30_000,
);
