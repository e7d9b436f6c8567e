import { execFileSync } from 'node:child_process';
import { basename, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from '@jest/globals';
import { load } from 'js-yaml';
import { KUSTOMIZE } from '#test/e2e/kustomize-support';
import { LOCK, ownLock, requiring } from '#test/e2e/lock-fixtures';
import { BACKEND } from '#test/e2e/plan-fixtures';
import { runWorkflow, type WorkflowOptions } from '#test/rig/act/run-workflow';
import { runAtlantis } from '#test/rig/atlantis';
import { PRESET, pinsOf, versionsIn } from '#test/rig/eks/example';
import { serveCatalog } from '#test/rig/eks/server';
import { type ActionManifest, readManifest } from '#test/rig/entry-points';
import { writeFiles } from '#test/rig/files';
import { startRegistry } from '#test/rig/registry/registry';
import { tempDir } from '#test/rig/temp';
import { PROJECT_ROOT } from '#test/rig/tools';
import { bumpOf, frozenFiles, frozenPath, REPOSITORY, startGitHub } from './fixtures.ts';

const run = (name: string, options: Omit<WorkflowOptions, 'workflow'>) =>
  runWorkflow({ workflow: frozenPath(`examples/workflows/${name}.yml`), ...options });

test.each(Object.entries(frozenFiles('actions')))(
  '%s keeps its inputs, their defaults and its outputs',
  (file, text) => {
    const { inputs = {}, outputs = {} } = load(text) as ActionManifest;
    const today = readManifest(join(PROJECT_ROOT, 'actions', basename(file, '.yml')));
    const defaultsOf = (all: ActionManifest['inputs'] = {}) =>
      Object.entries(all).map(([name, input]) => [name, input.default]);
    expect(defaultsOf(today.inputs)).toEqual(expect.arrayContaining(defaultsOf(inputs)));
    expect(Object.keys(today.outputs ?? {})).toEqual(expect.arrayContaining(Object.keys(outputs)));
  },
);

test.each(['pull-request', 'readme'])('%s commits the lock file, and merges on the next run', async (name) => {
  const { env } = await startRegistry();
  const root = (version: string): string => BACKEND + requiring({ 'hashicorp/random': version });
  const github = await startGitHub({
    '.terraform-version': REPOSITORY['.terraform-version']!,
    'api/main.tf': root('3.8.1'),
    [`api/${LOCK}`]: await ownLock({ 'main.tf': root('3.8.1') }, env),
  });
  github.protect({ requiredChecks: ['steadystate'] });
  const pullRequest = github.openPullRequest({ files: { 'api/main.tf': root('3.9.0') } });
  const options = { github, pullRequest, env, secrets: { BOT_TOKEN: github.tokens.app } };

  await run(name, options);
  expect([github.commits(pullRequest).length, pullRequest.merged]).toEqual([2, false]);
  expect(await run(name, options)).toMatchObject({ conclusion: 'success' });
  expect(github.readFile(`api/${LOCK}`)).toContain('"3.9.0"');
});

test.each(['pull-request', 'readme'])(
  "%s closes an update over drift, and passes a person's pull request",
  async (name) => {
    const github = await startGitHub();
    github.protect({ requiredChecks: ['steadystate'] });
    const pullRequest = github.openPullRequest({ files: bumpOf('web') });
    await run(name, { github, pullRequest });
    expect(pullRequest).toMatchObject({ state: 'closed', merged: false });
    expect(github.issues()).toMatchObject([{ title: 'Drift in web', assignees: ['web-owner'] }]);

    const persons = github.openPullRequest({ files: bumpOf('api'), as: 'maintainer' });
    expect(await run(name, { github, pullRequest: persons })).toMatchObject({ conclusion: 'success' });
    expect(persons).toMatchObject({ merged: false, autoMerge: null });
  },
);

test('drift-sweep opens an issue and the dashboard', async () => {
  const github = await startGitHub(
    Object.fromEntries(Object.entries(REPOSITORY).filter(([file]) => !/^(db|dns|regions)\//.test(file))),
  );
  expect(await run('drift-sweep', { github })).toMatchObject({ conclusion: 'success' });
  expect(github.issues()).toMatchObject([
    { title: 'Drift in web', assignees: ['web-owner'] },
    { body: expect.stringContaining('50% clean') },
  ]);
});

test.each([
  ['passes a bump', '', 'success'],
  ['fails a hidden resource', 'resource "terraform_data" "hidden" {}\n', 'failure'],
])('version-file-guard %s', async (_name, more, conclusion) => {
  const github = await startGitHub();
  const pullRequest = github.openPullRequest({ files: { 'api/versions.tf': bumpOf('api')['api/versions.tf'] + more } });
  expect(await run('version-file-guard', { github, pullRequest })).toMatchObject({ conclusion });
});

test("eks commits the next step to Renovate's preset", async () => {
  const files = frozenFiles('examples/eks');
  const github = await startGitHub(files);
  const review = pinsOf('review');
  const pullRequest = github.openPullRequest({ files: { [review]: files[review]!.replace('"1.33"', '"1.34"') } });
  const vars = { EKS_ADDON_CATALOG: await serveCatalog() };
  expect(await run('eks', { github, pullRequest, vars })).toMatchObject({ conclusion: 'success' });
  expect(versionsIn(github.readFile(PRESET, pullRequest.headSha))).toBe('1.34 1.33 1.33 1.34');
});

test('kustomize moves the labelled environment alone', async () => {
  // Both releases on this mirror start the installed program, so nothing differs.
  const mirror = tempDir();
  for (const version of ['v4.2.0', 'v5.8.1']) {
    const kustomize = { executable: `#!/bin/sh\nshift\nexec ${KUSTOMIZE} "$@"\n` };
    const cwd = writeFiles(join(mirror, 'kustomize', version), { kustomize });
    execFileSync('tar', ['-czf', `kustomize_${version}_linux_amd64.tar.gz`, 'kustomize'], { cwd });
  }
  const github = await startGitHub(frozenFiles('examples/kustomize'));
  const pullRequest = github.openPullRequest({
    as: 'maintainer',
    files: { 'note.txt': '' },
    labels: ['kustomize-staging'],
  });
  const vars = { KUSTOMIZE_MIRROR: pathToFileURL(mirror).href };
  expect(await run('kustomize', { github, pullRequest, vars })).toMatchObject({ conclusion: 'success' });
  const isMoved = (name: string) => github.readFile(`argocd/${name}/web.yaml`, pullRequest.headSha)!.includes('v5.8.1');
  expect(['staging', 'production'].filter(isMoved)).toEqual(['staging']);
});

test('the Atlantis config merges an empty plan, and leaves one with changes to its owner', async () => {
  const github = await startGitHub();
  github.protect({ requiredChecks: ['steadystate'] });
  const config = frozenPath('examples/atlantis/repos.yaml');
  const planned = async (project: string) => {
    const pull = github.openPullRequest({ files: bumpOf(project) });
    expect(await runAtlantis({ config, github, pull, project })).toEqual({ plan: 0, hook: 0 });
    return pull;
  };
  expect(await planned('web')).toMatchObject({ merged: false, assignees: ['web-owner'] });
  expect(await planned('api')).toMatchObject({ merged: true });
});
