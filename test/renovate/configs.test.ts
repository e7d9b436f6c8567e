import assert from 'node:assert/strict';
import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { clustersOn, EKS_EXAMPLE, pinsOf, PRESET } from '../rig/eks/example.ts';
import { writeFiles } from '../rig/files.ts';
import { succeeded } from '../rig/process.ts';
import { tempDir } from '../rig/temp.ts';
import { PROJECT_ROOT } from '../rig/tools.ts';
import { proposalsFor, runProgram } from './renovate.ts';

const INVALID = EKS_EXAMPLE[PRESET]!.replace('defaultRegistryUrlTemplate:', "defaultVersioning: 'loose', $&");

// Without --no-global, a file named on the command line may also hold a self-hosted Renovate's own options.
const validate = (files: string[], cwd: string) =>
  runProgram('config-validator', ['--strict', '--no-global', ...files], cwd);

test("every Renovate config of the project passes Renovate's strict validation", async () => {
  const examples = globSync(['examples/**/renovate.json5', 'examples/**/renovate/*.json5'], { cwd: PROJECT_ROOT });
  assert.ok(examples.includes(`examples/eks/${PRESET}`) && examples.includes('examples/monorepo/renovate.json5'));
  succeeded(await validate([...examples, '.github/renovate.json5'], PROJECT_ROOT));
});

test('an invalid config fails both the validation and a run, though Renovate itself exits with 0', async () => {
  const { exitCode, stdout } = await validate(['eks.json5'], writeFiles(tempDir(), { 'eks.json5': INVALID }));
  assert.equal(exitCode, 1);
  assert.match(stdout, /defaultVersioning/);
  await assert.rejects(
    proposalsFor({ ...EKS_EXAMPLE, 'renovate.json5': "{ packageRules: 'all', noSuchOption: 1 }" }),
    /found 0 dependencies/,
  );
});

test("the README's templated rule offers each environment its own next version", async () => {
  const readme = readFileSync(join(PROJECT_ROOT, 'actions/bump-eks-allowed-versions/README.md'), 'utf8');
  const [rule] = /allowedVersions: '.*\{\{major\}\}\\.*'/.exec(readme)!;
  const preset = EKS_EXAMPLE[PRESET]!.replace(/allowedVersions: '.*'/, () => rule);
  const proposals = await proposalsFor({ ...EKS_EXAMPLE, ...clustersOn('1.34', 'review'), [PRESET]: preset });
  const clusters = proposals.filter(({ packageName }) => packageName === 'amazon-eks');
  assert.deepEqual(Object.fromEntries(clusters.map(({ file, to }) => [file, to])), {
    [pinsOf('review')]: '1.35',
    [pinsOf('staging')]: '1.34',
    [pinsOf('production')]: '1.34',
  });
});
