import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from '@jest/globals';
import { readReports, writeReport } from '#terraform/plan/report-files';
import { writeFiles } from '#test/rig/files';
import { Repo } from '#test/rig/repo';
import { runAction, runnerTemp } from '#test/rig/run-action';
import { runCommand } from '#test/rig/run-command';
import { tempDir } from '#test/rig/temp';
import { PROJECT_ROOT } from '#test/rig/tools';

const planFile = (name) => join(PROJECT_ROOT, 'packages/terraform/src/plan/fixtures/terraform', `${name}.json`);
const guard = (cwd, ...args) => runCommand(['plan-guard', ...args], { cwd });

describe('a plan-json, in a folder that is no repository', () => {
  test('names what forces a replacement', async () => {
    const result = await guard(
      tempDir(),
      '--plan-json',
      planFile('provider-upgrade-head'),
      '--protect',
      'local_file',
      '--json',
    );
    expect(result.exitCode).toBe(2);
    expect(result.json.violations).toEqual([
      {
        address: 'local_file.f',
        action: 'replace',
        name: 'replace:local_file.f',
        replacedBy: ['directory_permission', 'file_permission'],
        message: 'The plan replaces local_file.f, forced by directory_permission, file_permission.',
      },
    ]);
  });

  test("a recipe applies to the plan's own calls, and never to nothing", async () => {
    const dir = writeFiles(tempDir(), {
      'mine.json5': "{ format: 1, sources: ['other/eks/null'], major: 18, forget: ['module.ng'] }",
    });
    const args = ['--plan-json', planFile('module-major-unguarded'), '--recipe', 'mine.json5'];
    expect(await guard(dir, ...args)).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining('would guard nothing'),
    });
    expect(await guard(dir, ...args, '--source', 'acme/eks/null')).toMatchObject({
      exitCode: 2,
      stdout: expect.stringContaining('The plan deletes module.eks.module.ng.terraform_data.n.'),
    });
  });

  test.each([
    [['--plan-json', planFile('clean')], 1, 'nothing to guard'],
    [['--plan-json', 'absent.json', '--protect', '*'], 1, 'absent.json: There is no such file'],
    [['--plan-json', planFile('clean'), '--recipe', 'terraform-aws-eks18'], 1, 'Did you mean "terraform-aws-eks-18"'],
    [['--plan-json', planFile('destroy'), '--protect', '- terraform_data'], 1, 'can match no address'],
    [['--plan-json', planFile('clean'), '--protect', 'a_b.c[main]'], 0, 'Did a shell remove them?'],
    [['--reports', '.', '--protect', '*'], 2, 'There is no plan report'],
  ])('objects to %j', async (args, exitCode, words) => {
    const result = await guard(tempDir(), ...args);
    expect([result.exitCode, result.stdout + result.stderr]).toEqual([exitCode, expect.stringContaining(words)]);
  });
});

test('a report fails on guarded attributes that drift ignores, passes once they are accepted, and shows no value', async () => {
  const plan = readFileSync(planFile('../eks/19-migrated'), 'utf8').replace(/\bprod|"Env"/g, (it) =>
    it.replace(/\w+/, 'planted'),
  );
  const { dir } = Repo.create({
    'eks/main.tf':
      'terraform {\n  backend "local" {}\n}\nmodule "eks" {\n  source = "terraform-aws-modules/eks/aws"\n}\n',
    'steadystate.json5': "{ rules: [{ paths: ['eks'], ignoreDrift: ['*.vpc_config.*'] }] }",
    'plan.json': plan,
  });
  await runCommand(['plan', '--plan-json=plan.json', '--state=eks', '--reports=reports'], { cwd: dir });
  const args = ['--reports=reports', '--recipe=terraform-aws-eks-19'];
  const failed = await guard(dir, ...args, '--json');
  const names = failed.json.violations.map(({ name }) => name);
  expect([failed.exitCode, names.length]).toEqual([2, 3]);

  const passed = await guard(dir, ...args, ...[...names, 'delete:a_b.c'].map((name) => `--accept=${name}`));
  expect(passed.exitCode).toBe(0);
  expect(passed.stdout).toMatch(/Accepted\n[^]*endpoint_public_access[^]*turn null\n[^]*output\.cluster/);
  expect(passed.stderr).toContain('"delete:a_b.c", which is the name of no violation');
  expect(JSON.stringify([failed, passed, readReports(join(dir, 'reports'))])).not.toContain('planted');
});

test('TYPE.ATTRIBUTE guards the attribute, unless the repository has a resource of that name', async () => {
  const repo = Repo.create({ 'plan.json': readFileSync(planFile('../eks/19-migrated'), 'utf8') });
  const args = ['--plan-json=plan.json', '--protect=aws_eks_cluster.vpc_config'];
  expect(await guard(repo.dir, ...args)).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('is taken to') });
  repo.commit({ 'other/main.tf': 'resource "aws_eks_cluster" "vpc_config" {}\n' });
  expect(await guard(repo.dir, ...args)).toMatchObject({ exitCode: 0, stderr: '' });
});

describe('on a pull request', () => {
  const root = (version) =>
    `terraform {\n  backend "local" {}\n}\nmodule "k8s" {\n  source = "terraform-aws-modules/eks/aws"\n  version = "${version}"\n}\n`;
  const replaced = {
    address: 'module.k8s.aws_eks_cluster.this[0]',
    action: 'replace',
    attributes: [],
    replacedBy: ['role_arn'],
  };

  function pullRequest(added = {}) {
    const before = { crosses: '17.24.0', stays: '18.1.0', stale: '17.24.0', unplanned: '17.24.0' };
    const files = (versionOf) =>
      Object.fromEntries(
        Object.entries(before).map(([state, version]) => [`${state}/main.tf`, root(versionOf(version))]),
      );
    const repo = Repo.create(files(String));
    const base = repo.sha();
    repo.branch('renovate/eks');
    const head = repo.commit({ ...files(() => '18.26.2'), ...added });
    const report = (state, changes, commit = head) =>
      writeReport(join(runnerTemp(repo.dir), 'steadystate/reports'), {
        format: 1,
        state,
        commit,
        changes,
        plannedAt: '2026-01-05T03:00:00Z',
        verdict: 'changes',
        fingerprint: '',
      });
    const event = {
      pull_request: { number: 1, base: { sha: base, ref: 'main' }, head: { sha: head, ref: 'renovate/eks' } },
    };
    const step = (inputs = {}) =>
      runAction('plan-guard', { cwd: repo.dir, event, inputs: { recipe: 'terraform-aws-eks-18', ...inputs } });
    return { repo, base, head, report, step };
  }

  test('the recipe guards only states that cross, and each affected state needs a current report', async () => {
    const { base, report, step } = pullRequest();
    const forgotten = [{ address: 'module.k8s.aws_iam_role.workers[0]', action: 'forget', attributes: [] }];
    report('crosses', [replaced]);
    report('stays', [replaced]);
    report('stale', forgotten, base);

    const failed = await step();
    expect(failed.exitCode).toBe(1);
    expect(JSON.parse(failed.outputs.violations)).toMatchObject([
      { state: 'crosses', action: 'replace', replacedBy: ['role_arn'] },
      { state: 'stale', action: 'missing', message: expect.stringContaining('not for the head') },
      { state: 'unplanned', action: 'missing' },
    ]);
    expect(failed.summary).toContain('3 of 4 plans failed the guard');

    for (const state of ['crosses', 'stale', 'unplanned']) report(state, forgotten);
    expect(await step()).toMatchObject({ exitCode: 0, outputs: { violations: '[]' } });
  });

  test('a call with no earlier version is guarded, unless it is new', async () => {
    const { repo, report, step } = pullRequest({ 'moved/main.tf': root('18.26.2'), 'new/main.tf': root('18.26.2') });
    const inputs = { states: 'moved, new', recipe: 'mine.json5', source: 'terraform-aws-modules/eks/aws' };
    const recipe = "{ format: 1, sources: ['a/b/c'], major: 18, protect: ['aws_eks_cluster'], expect: ['update *'] }";
    repo.write({ 'mine.json5': recipe });
    report('moved', [replaced]);
    report('new', [{ ...replaced, action: 'create' }]);
    const { outputs } = await step(inputs);
    expect(JSON.parse(outputs.violations).map(({ state, action }) => `${state} ${action}`)).toEqual([
      'moved replace',
      'moved update',
    ]);
  });

  test('a plan-json is scoped by its state, which must be one, and shows no value', async () => {
    const { repo, step } = pullRequest();
    const plan = readFileSync(planFile('secrets'), 'utf8').replaceAll(
      'terraform_data.e[\\"SECRET_DEFAULT\\"]',
      replaced.address,
    );
    repo.write({ 'plan.json': plan });
    const crossing = await step({ 'plan-json': 'plan.json', state: './crosses/' });
    expect(JSON.parse(crossing.outputs.violations)).toMatchObject([{ address: replaced.address, action: 'delete' }]);
    expect(crossing.stdout + crossing.summary).not.toContain('SECRET');
    expect((await step({ 'plan-json': 'plan.json', state: 'stays' })).exitCode).toBe(0);
    expect(await step({ 'plan-json': 'plan.json', state: 'croses' })).toMatchObject({
      exitCode: 1,
      stdout: expect.stringContaining('not a state'),
    });
  });
});
