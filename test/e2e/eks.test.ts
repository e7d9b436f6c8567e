import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, test } from '@jest/globals';
import { runWorkflow } from '#test/rig/act/run-workflow';
import { clustersOn, EKS_EXAMPLE, pinsOf, PRESET, versionsIn } from '#test/rig/eks/example';
import { serve, serveCatalog } from '#test/rig/eks/server';
import { closedUrl } from '#test/rig/environment';
import { writeFiles } from '#test/rig/files';
import { FakeGitHub } from '#test/rig/github/fake-github';
import { Repo } from '#test/rig/repo';
import { runAction } from '#test/rig/run-action';
import { runCommand } from '#test/rig/run-command';
import { tempDir } from '#test/rig/temp';

const ALL = ['review', 'staging', 'production'];

describe('the command', () => {
  test('checks, edits and then has nothing to do, in a folder that is no repository', async () => {
    const cwd = writeFiles(tempDir(), { ...EKS_EXAMPLE, ...clustersOn('1.34', ...ALL) });
    const preset = () => versionsIn(readFileSync(join(cwd, PRESET), 'utf8'));
    const eks = (...args) => runCommand(['eks', '--json', ...args], { cwd });

    expect(await eks('--check')).toMatchObject({ exitCode: 2, json: { changed: [PRESET], violations: [] } });
    expect(await eks('--dry-run')).toMatchObject({ exitCode: 0, json: { changed: [PRESET] } });
    expect(preset()).toBe('1.33 1.33 1.33 1.34');
    expect(await eks()).toMatchObject({ exitCode: 0, json: { changed: [PRESET], current: '1.34', next: '1.35' } });
    expect(preset()).toBe('1.34 1.34 1.34 1.35');
    expect(await eks('--check')).toMatchObject({ exitCode: 0, json: { changed: [] } });
  });

  test('a violation against --base prevents the edit, and files are named from the working directory', async () => {
    const repo = Repo.create(EKS_EXAMPLE);
    repo.write(clustersOn('1.35', 'review'));
    const files = ['-C', 'terraform', '--version-files', 'environments/*.tfvars', '--renovate-config', `../${PRESET}`];
    const { exitCode, json } = await runCommand(['eks', '--json', '--base', 'main', ...files], { cwd: repo.dir });
    expect(json).toMatchObject({
      changed: [],
      violations: [{ file: pinsOf('review'), line: 2, message: expect.stringContaining('Take 1.34') }],
    });
    expect([exitCode, repo.uncommitted()]).toEqual([2, [pinsOf('review')]]);
  });

  test('lists a shared pin once, for each environment, and says how each was decided', async () => {
    const cwd = writeFiles(tempDir(), {
      'renovate.json': '{"packageRules": [{"matchPackageNames": ["amazon-eks"], "allowedVersions": "<=1.34"}]}',
      'eks/main.tf': 'locals {\n  coredns = "v1.11.4-eksbuild.2"\n}',
      'eks/terraform.tfvars': 'version = "1.34" # renovate:eks env=staging',
      'eks/vars/production.tfvars': 'version = "1.33" # renovate:eks',
    });
    const [{ json }, { stdout }] = await Promise.all([
      runCommand(['eks', '--check', '--json'], { cwd }),
      runCommand(['eks', '--check'], { cwd }),
    ]);
    expect(json).toMatchObject({
      environments: [
        { name: 'staging', version: '1.34', decidedBy: 'comment' },
        { name: 'production', decidedBy: 'name', remedy: expect.stringContaining('env=NAME') },
      ],
      addons: [{ addon: 'coredns', file: 'eks/main.tf', line: 2, environments: ['staging', 'production'] }],
    });
    expect(stdout).toMatch(/production +1\.33 +v1\.11\.4.*guessed from the file "production.tfvars".*env=NAME/s);
  });

  test('the catalog is fetched through HTTPS_PROXY', async () => {
    const tunnels = [];
    const proxy = await serve((_, response) => response.end());
    proxy.server.on('connect', (request, socket) => {
      tunnels.push(request.url);
      socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
    });
    // The client never sends 127.* to a proxy. This is the same loopback address, spelt so that it does.
    const host = `[::ffff:7f00:1]:${new URL(await closedUrl()).port}`;
    const { exitCode, stderr } = await runCommand(['eks', '--addon-catalog', `https://${host}/{addon}.json`], {
      cwd: writeFiles(tempDir(), EKS_EXAMPLE),
      env: { HTTPS_PROXY: proxy.url, NO_PROXY: undefined },
    });
    expect(stderr).toMatch(/^error: Could not download .*coredns.json: .*403/);
    expect([exitCode, tunnels.length]).toEqual([1, 1]);
  });
});

describe('the action', () => {
  let github: FakeGitHub;
  beforeEach(async () => void (github = await FakeGitHub.start({ files: EKS_EXAMPLE })));
  afterEach(() => github.stop());

  const step = (pull, inputs = {}) => ({
    cwd: github.checkout(pull),
    event: github.pullRequestEvent(pull),
    github,
    inputs: { 'github-token': github.tokens.app, ...inputs },
  });
  const bump = (pull, inputs?) => runAction('bump-eks-allowed-versions', step(pull, inputs));

  test('the last of two pull requests that merge in turn carries the bump, made from its own files', async () => {
    const early = github.openPullRequest({ files: clustersOn('1.34', 'review', 'staging') });
    const late = github.openPullRequest({ files: clustersOn('1.34', 'production') });
    await bump(early);
    github.merge(early);
    github.commit({ files: { [PRESET]: `// Only on main.\n${github.readFile(PRESET)}` } });

    expect(await bump(late)).toMatchObject({
      exitCode: 0,
      outputs: { current: '1.34', next: '1.35', committed: 'true' },
    });
    expect(github.readFile(PRESET, late.headSha)).not.toContain('Only on main');
    expect(versionsIn(github.readFile(PRESET, late.headSha))).toBe('1.33 1.33 1.34 1.35');
    github.calls.reset();
    expect(await bump(late)).toMatchObject({ exitCode: 0, outputs: { committed: 'false' } });
    expect(github.calls.writes()).toEqual([]);
    github.merge(late);
    expect(versionsIn(github.readFile(PRESET))).toBe('1.34 1.34 1.34 1.35');
  });

  test('asks for a rebase when only the base has the setting that is out of step', async () => {
    const pull = github.openPullRequest({ files: clustersOn('1.34', 'review') });
    github.commit({ files: { 'review.tf': '# renovate: eksAddonsFilter={"kubernetesVersion":"1.33"}\nlocals {}\n' } });
    const { exitCode, summary } = await bump(pull);
    expect(summary).toContain('Rebase the pull request');
    expect([exitCode, github.commits(pull).length]).toEqual([1, 1]);
  });

  test('stands down once the head has moved', async () => {
    const pull = github.openPullRequest({ files: clustersOn('1.34', 'review') });
    const stale = step(pull);
    github.push(pull, clustersOn('1.34', 'staging'));
    const { exitCode, summary, annotations } = await runAction('bump-eks-allowed-versions', stale);
    expect(summary).toContain('The head has moved');
    expect([exitCode, annotations, github.calls.writes()]).toEqual([0, [], []]);
  });

  test("a person's pull request gets no commit, and is checked with no token", async () => {
    const pull = github.openPullRequest({ as: 'maintainer', files: clustersOn('1.34', 'staging') });
    expect(await bump(pull)).toMatchObject({
      exitCode: 0,
      outputs: { committed: 'false' },
      annotations: [{ level: 'warning' }],
    });
    expect(github.calls.writes()).toEqual([]);
    github.calls.reset();

    const checked = await bump(pull, { check: true, 'github-token': '' });
    expect(checked.annotations[0]).toMatchObject({
      file: PRESET,
      message: expect.stringContaining('should be clusterVersion="1.34"'),
    });
    const ordered = await bump(pull, { order: ALL.join(), 'github-token': '' });
    expect(ordered.annotations[0]).toMatchObject({
      file: pinsOf('staging'),
      message: expect.stringContaining('Upgrade review first'),
    });
    expect([checked.exitCode, ordered.exitCode, github.calls.length]).toEqual([1, 1, 0]);
  });

  test('the example workflow bumps on a pull request, and fails on a default branch that is out of step', async () => {
    const options = {
      workflow: 'examples/workflows/eks.yml',
      github,
      vars: { EKS_ADDON_CATALOG: await serveCatalog() },
    };
    const before = github.sha();
    const after = github.commit({ files: clustersOn('1.34', ...ALL) });
    const pushed = await runWorkflow({ ...options, eventName: 'push', event: { before, after } });
    expect(pushed.conclusion).toBe('failure');
    expect(pushed.jobs[0].summary).toContain('out of step with EKS 1.34');

    const pull = github.openPullRequest({ files: clustersOn('1.35', 'review') });
    const run = await runWorkflow({ ...options, pullRequest: pull });
    expect(run).toMatchObject({ conclusion: 'success' });
    expect(versionsIn(github.readFile(PRESET, pull.headSha))).toBe('1.35 1.34 1.34 1.35');
    expect(run.jobs[0].summary).toMatch(
      /review.*1\.34 → 1\.35.*must follow.*v1\.12\.1-eksbuild\.9.*Control plane.*Nodes.*Add-ons.*were decided/s,
    );
  });
});
