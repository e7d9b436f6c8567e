import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from '@jest/globals';
import { load } from 'js-yaml';
import { configSchema } from '#core/config';
import { parseJson5 } from '#core/json5';
import { PROJECT_REF, PROJECT_REPOSITORY } from '#core/project';
import { APP_PERMISSIONS } from '#github/app';
import type { Report } from '#terraform/plan/report';
import { cleanEnv } from '#test/rig/environment';
import { type Files, snapshot, writeFiles } from '#test/rig/files';
import { run } from '#test/rig/process';
import { startReleases } from '#test/rig/releases';
import { Repo } from '#test/rig/repo';
import { runCommand } from '#test/rig/run-command';
import { tempDir } from '#test/rig/temp';
import { apply } from '#test/rig/terraform';
import { PROJECT_ROOT } from '#test/rig/tools';

const [PULL_REQUEST, SWEEP] = ['.github/workflows/steadystate.yml', '.github/workflows/steadystate-sweep.yml'];
const ROLLOUT = '.github/workflows/steadystate-rollout.yml';
const [CONFIG, RULESET] = ['steadystate.json5', '.github/rulesets/steadystate.json'];
const ROOT = 'terraform {\n  backend "s3" {\n    bucket = "b"\n    key = "k"\n  }\n}\n';
const PER_STATE = '{ "additionalBranchPrefix": "{{packageFileDir}}-", "gitIgnoredAuthors": ["a@b.c"] }';
const DEPENDABOT =
  'version: 2\nupdates:\n  - { package-ecosystem: terraform, directories: ["/*"], schedule: { interval: daily } }\n';

type Job = { uses: string; permissions: Record<string, string>; with: Record<string, unknown>; secrets: object };
const jobIn = (repo: Repo, file = PULL_REQUEST) =>
  (load(repo.read(file)) as { jobs: { steadystate: Job } }).jobs.steadystate;

async function init(repo: Repo, ...args: string[]) {
  const { json, exitCode, stderr } = await runCommand<{ changed: string[]; next: string[] }>(
    ['init', '--json', ...args],
    { cwd: repo.dir },
  );
  expect({ exitCode, stderr }).toEqual({ exitCode: 0, stderr: '' });
  return { ...json, steps: json.next.join('\n') };
}

test('from a subfolder of a repository with no commit and no remote, it writes five files once', async () => {
  const repo = new Repo(
    writeFiles(tempDir(), { 'a/main.tf': ROOT, 'a/p.tf': 'provider "google" {}\nprovider "azurerm" {}\n' }),
  );
  repo.git('init');
  const before = snapshot(repo.dir);
  const preview = await runCommand(['init', '--dry-run'], { cwd: repo.dir });
  expect(preview.stdout).toMatch(/uses: .*sweep\.yml[^]*Would write 5 files in a repository of 1 state/);
  expect(snapshot(repo.dir)).toEqual(before);

  const first = await init(repo, '-C', 'a');
  expect(first.changed).toEqual([PULL_REQUEST, SWEEP, ROLLOUT, CONFIG, RULESET]);
  expect(first.steps).toMatch(
    /organizations\/OWNER\/[^]*"aws" or "gcp" or "azure"[^]*No bot[^]*git add[^]*steadystate doctor/,
  );
  expect(first.steps).toContain('show-errors: ${{ github.event.repository.private == true }}');
  const written = snapshot(repo.dir);
  expect(await init(repo)).toEqual({ ...first, changed: [] });
  expect(snapshot(repo.dir)).toEqual(written);

  expect(parseJson5(repo.read(CONFIG), CONFIG, configSchema).rollout).toBeUndefined();
  const example = repo.read(CONFIG).replace(/^ *\/\/ (?=[ {}]|rollout)/gm, '');
  expect(parseJson5(example, CONFIG, configSchema).rollout?.waves).toHaveLength(2);
  expect(Object.keys(parseJson5(example, CONFIG, configSchema).rules[0]!)).toEqual([
    'paths',
    'showValues',
    'remedy',
    'aws',
    'gcp',
    'azure',
    'env',
  ]);
});

test('the workflows are short, pass actionlint and zizmor, and fit those that they call', async () => {
  const repo = Repo.create({ 'a/main.tf': ROOT, 'renovate.json': '{}', '.github/dependabot.yml': DEPENDABOT });
  await init(repo, '--tool', 'tofu');
  expect((repo.read(PULL_REQUEST) + repo.read(SWEEP) + repo.read(ROLLOUT)).split('\n').length).toBeLessThanOrEqual(60);
  expect(repo.read(CONFIG)).toContain("{ paths: ['**'], tool: 'tofu' }");
  const env = await cleanEnv();
  const zizmor = ['--offline', `--config=${join(PROJECT_ROOT, '.github/zizmor.yml')}`, PULL_REQUEST, SWEEP, ROLLOUT];
  expect(await run('zizmor', zizmor, { cwd: repo.dir, env })).toMatchObject({ exitCode: 0 });
  expect(await run('actionlint', [], { cwd: repo.dir, env })).toMatchObject({ exitCode: 0, stdout: '' });

  const ours = new Repo(PROJECT_ROOT);
  for (const [file, name] of [
    [PULL_REQUEST, 'pull-request'],
    [SWEEP, 'sweep'],
    [ROLLOUT, 'rollout'],
  ]) {
    const job = jobIn(repo, file);
    expect(job.uses).toBe(`${PROJECT_REPOSITORY}/.github/workflows/${name}.yml@${PROJECT_REF}`);
    expect(job.with).toMatchObject({ authors: 'renovate[bot],dependabot[bot]', tool: 'tofu' });
    type Called = { on: { workflow_call: { inputs: object; secrets: object } }; jobs: Record<string, Job> };
    const { on, jobs } = load(ours.read(`.github/workflows/${name}.yml`)) as Called;
    expect(Object.keys(on.workflow_call.inputs)).toEqual(expect.arrayContaining(Object.keys(job.with)));
    expect(Object.keys(job.secrets)).toEqual(Object.keys(on.workflow_call.secrets));
    // GitHub refuses a run in which a called job asks for more than its caller has.
    const asked = Object.values(jobs).flatMap(({ permissions }) => Object.entries(permissions));
    expect(asked.filter(([scope, level]) => ![level, 'write'].includes(job.permissions[scope]!))).toEqual([]);
    if (file === PULL_REQUEST) expect(Object.keys(jobs)).toContain('merge-check');
  }
  for (const file of [PULL_REQUEST, SWEEP])
    expect(jobIn(repo, file).with).toMatchObject({ grace: '1h', commands: true });
  expect(load(repo.read(SWEEP))).toHaveProperty('on.issue_comment', { types: ['created'] });
  expect(repo.read(PULL_REQUEST) + repo.read(SWEEP) + repo.read(ROLLOUT)).not.toContain('show-errors');
  expect(JSON.parse(repo.read(RULESET))).toMatchObject({
    conditions: { ref_name: { include: ['~DEFAULT_BRANCH'] } },
    rules: [{ parameters: { required_status_checks: [{ context: 'steadystate / merge-check' }] } }],
  });
});

test('Terraform finds no changes in the states that the config describes', async () => {
  const store = tempDir();
  const code =
    'terraform {\n  backend "local" {}\n}\nvariable "v" {}\nresource "terraform_data" "d" { input = var.v }\n';
  const repo = Repo.create({
    "it's (named)/main.tf": code.replace('{}', `{ workspace_dir = "${store}/named" }`),
    "it's (named)/envs/prod.tfvars": 'v = 1\n',
    "it's (named)/envs/dev.tfvars": 'v = 2\n',
    'api/main.tf': code,
    'vars/blue.tfvars': 'v = 3\n',
    'atlantis.yaml': `projects: [{ dir: api, workspace: blue, workflow: w }]
workflows:
  w:
    plan:
      steps:
        - init: { extra_args: ['-backend-config=workspace_dir=${store}/$REPO_REL_DIR'] }
        - plan: { extra_args: ['-var-file=../vars/$WORKSPACE.tfvars'] }\n`,
  });
  for (const workspace of ['prod', 'dev']) {
    await apply(join(repo.dir, "it's (named)"), {}, { workspace, applyArgs: [`-var-file=envs/${workspace}.tfvars`] });
  }
  const options = {
    initArgs: [`-backend-config=workspace_dir=${store}/api`],
    applyArgs: ['-var-file=../vars/blue.tfvars'],
  };
  await apply(join(repo.dir, 'api'), {}, { workspace: 'blue', ...options });

  await init(repo);
  const { json, stderr } = await runCommand<{ reports: Report[] }>(['sweep', '--json'], { cwd: repo.dir });
  expect(json.reports.map(({ state, verdict }) => `${state} ${verdict}`)).toEqual([
    'api:blue no-changes',
    "it's (named):dev no-changes",
    "it's (named):prod no-changes",
  ]);
  expect(stderr).not.toContain('warning');
  expect(jobIn(repo).with['max-states']).toBe(2);
});

test('doctor sees what the workflows that it wrote will lack, and goes by their tool', async () => {
  const repo = Repo.create({
    'a/main.tf': `${ROOT}terraform { required_version = "~> 1.11.0" }\nmodule "m" { source = "../vendor/m" }\n`,
    [CONFIG]: "{ rules: [{ paths: ['a'], backendConfig: ['region=r'] }] }",
    'renovate.json': PER_STATE,
    CODEOWNERS: '* @ann\n',
  });
  const vendor = new Repo(writeFiles(join(repo.dir, 'vendor'), { 'm/main.tf': '' }));
  vendor.git('init');
  vendor.commit({});
  repo.git('add', 'vendor');
  await init(repo, '--tool', 'tofu');
  const { json } = await runCommand(['doctor', '--json', `--tools-mirror=${(await startReleases()).url}`], {
    cwd: repo.dir,
  });
  expect(json.findings.map(({ check, file }) => `${check} ${file}`)).toEqual(['sign-in a/main.tf', 'modules vendor']);
});

test('2,000 Atlantis projects come to one rule', async () => {
  const paths = Array.from({ length: 1000 }, (_, n) => `accounts/a${n}/app`);
  const projects = paths.flatMap((dir) =>
    ['dev', 'prod'].map((name) => `  - { <<: *all, dir: ${dir}, workspace: ${name} }`),
  );
  const repo = new Repo(tempDir());
  repo.git('init');
  repo.write({
    ...Object.fromEntries(paths.map((path) => [`${path}/main.tf`, ROOT])),
    'atlantis.yaml': `all: &all { workflow: w, a: 1, b: 1, c: 1, d: 1, e: 1 }\nprojects:\n${projects.join('\n')}
workflows: { w: { plan: { steps: [{ init: { extra_args: ['-backend-config=key=$REPO_REL_DIR'] } }, plan] } } }\n`,
  });
  await init(repo);
  expect(parseJson5(repo.read(CONFIG), CONFIG, configSchema).rules).toEqual([
    { paths: ['accounts/*/app'], workspaces: ['dev', 'prod'], backendConfig: ['key={path}'] },
  ]);
});

describe('the steps', () => {
  test("link to an organisation's page on Enterprise Server, whole and without the remote's token", async () => {
    const repo = Repo.create({
      'a/main.tf': ROOT,
      '.github/CODEOWNERS': '* @Acme/infra\n',
      '.github/dependabot.yml': DEPENDABOT,
    });
    repo.git('remote', 'add', 'origin', 'https://me:s3cret@git.acme.example:8443/acme/infra.git');
    const { stdout, stderr } = await runCommand(['init', '--owner', 'tools/steady'], { cwd: repo.dir });
    const links = stdout.split('\n').filter((line) => line.includes('/apps/new'));
    expect(links).toHaveLength(1);
    const link = new URL(links[0]!);
    expect(link.origin + link.pathname).toBe('https://git.acme.example:8443/organizations/acme/settings/apps/new');
    expect(Object.fromEntries(link.searchParams)).toMatchObject({ webhook_active: 'false', ...APP_PERMISSIONS });
    expect(stdout).toContain('--app dependabot');
    expect(stdout).toContain('repo:acme/infra:environment:steadystate-plan');
    expect(stdout).toContain('GITHUB_API_URL=https://git.acme.example:8443/api/v3');
    expect(stdout + stderr).not.toMatch(/s3cret|Renovate/);
    expect(jobIn(repo)).toMatchObject({
      uses: expect.stringMatching(/^tools\/steady\//),
      with: { authors: 'dependabot[bot]' },
    });
  });

  test('ask for a copy on Enterprise Server, unless --owner names one', async () => {
    const repo = Repo.create({ 'a/main.tf': ROOT });
    repo.git('remote', 'add', 'origin', 'git@git.acme.example:acme/infra.git');
    expect((await init(repo, '--dry-run')).steps).toContain('looks for on git.acme.example only');
    expect((await init(repo, '--owner', 'tools')).steps).not.toContain('looks for');
  });

  test('offer both pages where the owner may be a person', async () => {
    const repo = Repo.create({ 'a/main.tf': 'terraform {\n  backend "local" {}\n}\n', 'renovate.json': PER_STATE });
    repo.git('remote', 'add', 'origin', 'git@github-work:ann/infra.git');
    const { steps } = await init(repo, '--owner', 'ann');
    expect(steps).toMatch(
      /^https:\/\/github.com\/organizations\/ann\/settings.*\nhttps:\/\/github.com\/settings\/apps\/new/m,
    );
    expect(steps).not.toMatch(/dependabot|OIDC|renovate/i);
    expect(jobIn(repo).uses).toMatch(/^ann\/steadystate\//);
  });
});

describe('the bot', () => {
  const update = (repo: Repo, address: string) =>
    repo.git(
      'commit',
      '--allow-empty',
      `--author=x <${address}@users.noreply.github.com>`,
      '-m',
      'Update Terraform aws to v6',
    );

  test("is the App that wrote Renovate's latest commit", async () => {
    const repo = Repo.create({ 'a/main.tf': ROOT, 'renovate.json': PER_STATE });
    for (const address of ['1+renovate[bot]', '2+acme-deps[bot]', '3+ann', '4+github-actions[bot]'])
      update(repo, address);
    await init(repo);
    expect(jobIn(repo).with.authors).toBe('acme-deps[bot]');
  });

  test('is never an account that may be a person, unless --authors says so', async () => {
    const repo = Repo.create({
      'a/main.tf': ROOT,
      'renovate.json': '{ "gitAuthor": "Ann <3+ann@users.noreply.github.com>" }',
    });
    update(repo, '3+ann');
    expect((await init(repo)).steps).toMatch(/self-hosted[^]*gitIgnoredAuthors/);
    expect(jobIn(repo).with.authors).toBe('renovate[bot]');
    const { steps } = await init(repo, '--authors', 'ann');
    expect(steps).toContain("init would have written:\nauthors: 'ann'");
    expect(steps).not.toContain('self-hosted');
  });

  test.each([
    [PER_STATE, 2, 'that many states read the versions in pinned/main.tf'],
    ['{}', 3, 'renovate.json lets one pull request update several directories'],
  ])('sets max-states: %s', async (config, states, reason) => {
    const calls = (...names: string[]) =>
      ROOT + names.map((name) => `module "${name}" { source = "../${name}" }\n`).join('');
    const repo = Repo.create({
      'a/main.tf': calls('plain', 'pinned'),
      'b/main.tf': calls('plain', 'pinned'),
      'c/main.tf': calls('plain'),
      'plain/main.tf': '',
      'pinned/main.tf': 'module "m" {\n  source = "a/b/c"\n  version = "1.0.0"\n}\n',
      'renovate.json': config,
    });
    const { stdout } = await runCommand(['init'], { cwd: repo.dir });
    expect(stdout).toContain(`"max-states" is ${states}, since ${reason}.`);
    expect(jobIn(repo).with['max-states']).toBe(states);
  });
});

describe('what is there', () => {
  async function leavesAlone(files: Files) {
    const repo = Repo.create({ 'a/main.tf': ROOT, ...files });
    const before = snapshot(repo.dir);
    const result = await init(repo);
    expect(snapshot(repo.dir)).toMatchObject(before);
    return { ...result, repo };
  }

  test('a config stays, and its additions are shown', async () => {
    const { changed, steps, repo } = await leavesAlone({
      [CONFIG]: '{}',
      'a/x.tofu': '',
      'a/dev.tfvars': '',
      'a/prod.tfvars': '',
    });
    expect(changed).toEqual([PULL_REQUEST, SWEEP, ROLLOUT, RULESET]);
    expect(steps).toContain("{ paths: ['a'], workspaces: ['dev', 'prod'], varFiles: ['{workspace}.tfvars'] },");
    expect(jobIn(repo).with.tool).toBe('tofu');
  });

  test('a caller under another name gets no twin, and names the required check', async () => {
    const uses = `${PROJECT_REPOSITORY}/.github/workflows/pull-request.yml@${PROJECT_REF}`;
    const caller = `on: pull_request\njobs:\n  tf:\n    name: Terraform\n    uses: ${uses}\n`;
    const { changed, steps, repo } = await leavesAlone({ '.github/workflows/ci.yaml': caller });
    expect(changed).toEqual([SWEEP, ROLLOUT, CONFIG, RULESET]);
    expect(repo.read(RULESET)).toContain('"Terraform / merge-check"');
    expect(steps).not.toContain('would have written');
  });

  test("an earlier init's workflows gain the rollout's, with what has been changed in them", async () => {
    const caller = (name: string, inputs: string) =>
      `on: push\r\njobs:\r\n  steadystate:\r\n    uses: acme/copy/.github/workflows/${name}.yml@v1\r\n    with: { ${inputs} }\r\n`;
    const { changed, steps, repo } = await leavesAlone({
      [PULL_REQUEST]: caller(
        'pull-request',
        "authors: 'deps[bot]', max-states: 9, dry-run: true, environment: pr, show-errors: true",
      ),
      [SWEEP]: caller('sweep', `environment: plans, shards: 5, label: "ann's: #1", runs-on: '\${{ vars.RUNNER }}'`),
      [CONFIG]: '{}',
      [RULESET]: '{}',
    });
    expect(changed).toEqual([ROLLOUT]);
    expect(steps).not.toContain('STEADYSTATE_DRY_RUN');
    expect(jobIn(repo, ROLLOUT).uses).toBe('acme/copy/.github/workflows/rollout.yml@v1');
    expect(jobIn(repo, ROLLOUT).with).toEqual({
      to: '${{ inputs.to }}',
      'app-id': '${{ vars.STEADYSTATE_APP_ID }}',
      authors: 'deps[bot]',
      'dry-run': true,
      'show-errors': true,
      environment: 'plans',
      shards: 5,
      label: "ann's: #1",
      'runs-on': '${{ vars.RUNNER }}',
    });
  });

  test.each([
    ['schedule', '', { isOffered: true, commands: false, isUnanswered: false }],
    ['[schedule, issue_comment]', '', { isOffered: false, commands: false, isUnanswered: false }],
    ['[schedule, issue_comment]', 'commands: true', { isOffered: false, commands: true, isUnanswered: false }],
    ['schedule', 'commands: true', { isOffered: false, commands: false, isUnanswered: true }],
  ])('a sweep on %s with {%s} is told how to get the comments if it needs that', async (on, inputs, expected) => {
    const uses = `${PROJECT_REPOSITORY}/.github/workflows/sweep.yml@v1`;
    const { steps, repo } = await leavesAlone({
      [SWEEP]: `on: ${on}\njobs: { a: { uses: ${uses}, with: { ${inputs} } } }`,
    });
    expect({
      isOffered: steps.includes('issue_comment: { types: [created] }\ncommands: true'),
      commands: jobIn(repo).with.commands,
      isUnanswered: (await runCommand(['doctor', '--json'], { cwd: repo.dir })).stdout.includes('no workflow answers'),
    }).toEqual(expected);
  });

  test("a rollout of one's own gets no twin", async () => {
    const { changed, steps } = await leavesAlone({
      '.github/workflows/r.yml': 'on: push\njobs: { a: { steps: [{ run: steadystate rollout --step land }] } }\n',
    });
    expect(changed).not.toContain(ROLLOUT);
    expect(steps).toContain('r.yml already runs steadystate for rollouts');
  });

  test('doctor finds a config with "rollout" that no workflow runs, and init mends it', async () => {
    const repo = Repo.create({
      [CONFIG]: '{ rollout: {} }',
      [PULL_REQUEST]: `jobs: { a: { uses: ${PROJECT_REPOSITORY}/.github/workflows/pull-request.yml@v1 } }`,
    });
    const doctor = async () => (await runCommand(['doctor', '--json'], { cwd: repo.dir })).stdout;
    expect(await doctor()).toContain('no workflow runs one');
    await init(repo);
    expect(await doctor()).not.toContain('no workflow runs one');
  });

  test('workflows of single actions get no twin, also where a local action holds the step', async () => {
    const { changed, steps } = await leavesAlone({
      '.github/workflows/pr.yml': new Repo(PROJECT_ROOT).read(
        'test/released/fixtures/v1/examples/workflows/pull-request.yml',
      ),
      '.github/workflows/night.yml':
        'on: { schedule: [] }\njobs: { a: { steps: [{ uses: ./.github/actions/drift }] } }\n',
      '.github/actions/drift/action.yml': 'runs: { steps: [{ uses: acme/fork/actions/drift-triage@v1 }] }\n',
    });
    expect(changed).toEqual([CONFIG]);
    expect(steps).toMatch(/pr.yml already runs[^]*night.yml already runs/);
    expect(steps).not.toContain('apps/new');
  });

  test('another file in our place stays, and no check is required that nothing would report', async () => {
    const outside = tempDir();
    const { changed, steps } = await leavesAlone({
      [PULL_REQUEST]: 'on: push\n',
      [SWEEP]: { symlink: join(outside, 'new.yml') },
    });
    expect(changed).toEqual([CONFIG]);
    expect(steps).toMatch(/steadystate.yml is left as it is[^]*pull-request.yml@/);
    expect(readdirSync(outside)).toEqual([]);
  });
});

test.each<[string, string[], RegExp]>([
  ['a folder that is a symlink', [], /\.github: This is a symlink/],
  ['an owner that is no name', ['--owner', 'a\n  b: c'], /"owner" must be OWNER/],
  ['a login that is no name', ['--authors', "${{ x }}'"], /"authors" must list logins/],
])('refuses %s, and writes nothing', async (_, args, message) => {
  const outside = tempDir();
  const repo = Repo.create({ '.github': { symlink: outside } });
  expect(await runCommand(['init', ...args], { cwd: repo.dir })).toMatchObject({
    exitCode: 1,
    stderr: expect.stringMatching(message),
  });
  expect([...repo.uncommitted(), ...readdirSync(outside)]).toEqual([]);
});
