import { expect, test } from '@jest/globals';
import { writeReport } from '#terraform/plan/report-files';
import { Repo } from '#test/rig/repo';
import { runCommand } from '#test/rig/run-command';
import { tempDir } from '#test/rig/temp';
import { change, reportOf, type Plan } from '#test/rig/triage';

const root = (version: string) =>
  `terraform {\n  backend "local" {}\n}\nmodule "k8s" {\n  source = "terraform-aws-modules/eks/aws"\n  version = "${version}"\n}\n`;
const REPLACED = [change('module.k8s.aws_eks_cluster.this[0]', { action: 'replace' })];
const PROTECT = ['--protect', 'aws_eks_cluster'];
const RECIPE = ['--recipe', 'terraform-aws-eks-18'];

async function guard(plans: Record<string, Plan>, args: string[], workspaces?: string[]) {
  const config = JSON.stringify({ rules: workspaces ? [{ paths: ['api'], workspaces }] : [] });
  const repo = Repo.create({
    'api/main.tf': root('17.24.0'),
    'web/main.tf': root('17.24.0'),
    'steadystate.json5': config,
  });
  const base = repo.sha();
  const commit = repo.commit({ 'api/main.tf': root('18.26.2') });
  const folder = tempDir();
  for (const [state, plan] of Object.entries(plans)) writeReport(folder, reportOf(state, plan, { commit }));
  return runCommand(['plan-guard', '--reports', folder, '--base', base, '--json', ...args], { cwd: repo.dir });
}

test.each([
  [PROTECT, 'The plan replaces'],
  [[...PROTECT, '--states', 'api'], 'The plan replaces'],
  [RECIPE, 'Add "prod" to the "workspaces" of api'],
  [[...RECIPE, '--states', 'api'], 'Add "prod" to the "workspaces" of api'],
])('a workspace that the config does not list fails %j', async (args, message) => {
  const { exitCode, json } = await guard({ api: [], 'api:prod': REPLACED }, args);
  expect(exitCode).toBe(2);
  expect(json.violations).toContainEqual(
    expect.objectContaining({ state: 'api:prod', message: expect.stringContaining(message) }),
  );
});

test('once the config lists it, the recipe judges its plan', async () => {
  const { json } = await guard({ api: [], 'api:prod': REPLACED }, RECIPE, ['default', 'prod']);
  expect(json.violations).toContainEqual(expect.objectContaining({ state: 'api:prod', action: 'replace' }));
  expect(json.violations).not.toContainEqual(expect.objectContaining({ action: 'missing' }));
});

test('beside named states, a listed workspace is left alone, and an unknown one elsewhere is named', async () => {
  const plans = { 'api:dev': [], 'api:prod': REPLACED, 'web:prod': REPLACED };
  const { exitCode, stderr } = await guard(plans, [...PROTECT, '--states', 'api:dev'], ['dev', 'prod']);
  expect([exitCode, stderr]).toEqual([0, expect.stringContaining('Passed over web:prod:')]);
});

test.each([
  ['api', 'api:default', ['default']],
  ['api:default', 'api', undefined],
])('a report for %s serves %s', async (reported, state, workspaces) => {
  const { json } = await guard({ [reported]: REPLACED, 'web:default': [] }, RECIPE, workspaces);
  expect(json.violations).toContainEqual(expect.objectContaining({ state, action: 'replace' }));
  expect(json.violations).not.toContainEqual(expect.objectContaining({ state: reported }));
});
