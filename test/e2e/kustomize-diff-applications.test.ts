import { afterEach, describe, expect, test } from '@jest/globals';
import { writeFiles } from '#test/rig/files';
import { FakeGitHub } from '#test/rig/github/fake-github';
import { Repo } from '#test/rig/repo';
import { runAction } from '#test/rig/run-action';
import { runCommand } from '#test/rig/run-command';
import { tempDir } from '#test/rig/temp';
import { CASES, kubectl, KUSTOMIZE } from './kustomize-support.ts';

const REPO = 'repoURL: "https://github.com/acme/infrastructure.git"';
const PIN = ', kustomize: { version: v5 }';
const at = (path: string, more = '') => `{ ${REPO}, path: ${path}${more} }`;
const manifest = (kind: string, name: string, spec: string) =>
  `---\napiVersion: argoproj.io/v1alpha1\nkind: ${kind}\nmetadata: { name: ${name} }\nspec:\n  ${spec}\n`;
const app = (name: string, source: string) => manifest('Application', name, `source: ${source}`);

type Reasons = { name: string; reason: string }[];
type Json = Record<'skipped' | 'flagged' | 'held', Reasons> &
  Record<'unpinned' | 'changed', string[]> & { results: { path: string }[] };

const byName = (reasons: Reasons) => Object.fromEntries(reasons.map(({ name, reason }) => [name, reason]));
const saying = expect.stringContaining;
const pin = (cwd: string, ...args: string[]) =>
  runCommand<Json>(
    ['kustomize-diff', '--old', kubectl('1.20.3'), '--new', KUSTOMIZE, '--set-version', 'v5', '--json', ...args],
    { cwd },
  );

function repository(files: Record<string, string>): Repo {
  const repo = Repo.create({ ...CASES, ...files });
  repo.git('remote', 'add', 'origin', 'git@github.com:Acme/infrastructure.git');
  return repo;
}

test('sets only the sources that are proven, and gives the reason for each of the rest', async () => {
  const both = (more: string) => manifest('Application', 'both', `sources: [${at('ports')}, ${at('folded', more)}]`);
  const others = [
    app('foreign', '{ repoURL: "https://github.com/acme/other", path: folded, kustomize: {} }'),
    app('chart', `{ ${REPO}, chart: redis }`),
    app('local-chart', at('chart')),
    app('plugin', at('folded', ', plugin: {}')),
    app('tagged', at('folded', ', targetRevision: 1.10')),
    app('gone', at('../elsewhere')),
    app('overridden', at('folded', ', kustomize: { namePrefix: x- }')),
    app('beside', at('cjk', ', targetRevision: main')),
    manifest('ApplicationSet', 'set', 'generators: []'),
  ].join('');
  const repo = repository({
    'apps/all.yaml': others + both(''),
    'chart/Chart.yaml': 'name: chart',
    'cjk/.argocd-source-beside.yaml': 'kustomize: {}',
  });

  const { json, exitCode } = await pin(repo.dir, '--applications', 'apps');

  expect(repo.read('apps/all.yaml')).toBe(others + both(PIN));
  expect(exitCode).toBe(2);
  expect(byName(json.skipped)).toEqual({
    foreign: saying('another repository, acme/other'),
    chart: saying('Helm'),
    'local-chart': saying('Helm'),
    plugin: saying('plugin'),
    tagged: saying('tracks 1.10'),
    gone: saying('not a folder of this repository'),
    set: saying('ApplicationSet'),
  });
  const flagged = { overridden: saying('kustomize.namePrefix'), beside: saying('.argocd-source-beside.yaml') };
  expect(byName(json.flagged)).toEqual(flagged);
  expect(byName(json.held)).toEqual({ ...flagged, both: 'The verdict for ports is "different".' });
  expect(json.unpinned).toEqual(['beside', 'both', 'foreign', 'overridden', 'tagged']);
  expect((await pin(repo.dir, '--applications', 'apps')).json.changed).toEqual([]);
});

test('follows an app of apps through its cycles, and edits no file that others share', async () => {
  const repo = repository({
    'root.yaml': app('root', at('apps', ', directory: { recurse: true, exclude: "*draft*" }')),
    'apps/again.yaml': app('again', at('apps')),
    'apps/team/draft.yaml': app('draft', at('ports')),
    'apps/team/parent.yaml': app('parent', at('parent')),
    'apps/production.yaml': app('production', at('ports')),
    'parent/kustomization.yaml': 'namespace: argocd\nresources: [child.yaml, ../shared]',
    'parent/child.yaml': app('child', at('folded')),
    'shared/kustomization.yaml': 'resources: [apps.yaml]',
    'shared/apps.yaml': app('shared', at('cjk')) + app('loop', at('parent')),
  });
  const { json, exitCode } = await pin(
    repo.dir,
    '--applications',
    'root.yaml,!apps/production.yaml',
    '--old',
    KUSTOMIZE,
  );
  expect(json.results.map(({ path }) => path)).toEqual(['cjk', 'folded', 'parent']);
  expect(repo.uncommitted()).toEqual(['apps/team/parent.yaml', 'parent/child.yaml']);
  expect(byName(json.held)).toEqual({ shared: saying('rendered by parent'), loop: saying('rendered by parent') });
  expect(exitCode).toBe(0);
});

test('a patch of an Application is refused, until it is left out', async () => {
  const repo = repository({ 'apps/a.yaml': app('a', at('folded')), 'apps/patch.yaml': app('b', '{ path: ports }') });
  const refused = await pin(repo.dir, '--applications', 'apps');
  expect(refused).toMatchObject({
    exitCode: 1,
    stderr: expect.stringMatching(/apps\/patch.yaml: .* If this is a patch/),
  });
  expect((await pin(repo.dir, '--applications', 'apps,!apps/patch.yaml')).json.changed).toEqual(['apps/a.yaml']);
});

test('a dry run outside git changes nothing, and "revisions" brings a source in', async () => {
  const text = app('a', at('folded', ', targetRevision: main'));
  const folder = new Repo(writeFiles(tempDir(), { ...CASES, 'a.yaml': text }));
  const skipped = await pin(folder.dir, '--applications', 'a.yaml');
  expect(skipped).toMatchObject({ exitCode: 1, stderr: saying('Nothing was compared') });
  const dry = await pin(folder.dir, '--applications', 'a.yaml', '--revisions', 'main', '--dry-run');
  expect(dry.json).toMatchObject({ changed: ['a.yaml'], unpinned: ['a'] });
  expect(folder.read('a.yaml')).toBe(text);
});

test.each([
  [`${app('a', at('folded'))}x: *canary\n`, 'apps/a.yaml:7: Not valid YAML: unidentified alias.'],
  [
    app('a', at('folded')) + '#'.repeat(11 << 20),
    'apps/a.yaml: The file is larger than the limit of 10 MiB for a source or config file.',
  ],
])('bad manifest %# gets one message', async (text, message) => {
  const run = await pin(writeFiles(tempDir(), { 'apps/a.yaml': text }), '--applications', 'apps');
  expect(run).toMatchObject({ exitCode: 1, stderr: `error: ${message}\n` });
});

describe('on a pull request', () => {
  let github: FakeGitHub;
  afterEach(() => github.stop());

  async function opened() {
    github = await FakeGitHub.start({ files: { ...CASES, 'apps/a.yaml': app('a', at('folded')) } });
    return github.openPullRequest({ as: 'maintainer', files: { 'note.txt': 'upgrade' } });
  }
  const step = (pull, inputs = {}, cwd = github.checkout(pull)) =>
    runAction('kustomize-upgrade-diff', {
      cwd,
      github,
      token: github.tokens.app,
      event: github.pullRequestEvent(pull),
      inputs: { old: KUSTOMIZE, new: KUSTOMIZE, applications: 'apps', 'set-version': 'v5', ...inputs },
    });

  test("commits an edit of the head's file, with nothing of the base in it", async () => {
    const pull = await opened();
    github.commit({ files: { 'apps/a.yaml': app('newer', at('cjk')) + app('a', at('folded')) } });
    const run = await step(pull, { authors: 'maintainer' });
    expect(github.readFile('apps/a.yaml', pull.headSha)).toBe(app('a', at('folded', PIN)));
    expect(run.outputs).toMatchObject({ verdict: 'same', 'commit-sha': pull.headSha, unpinned: '["newer"]' });
    expect(run.summary).toContain('Update the branch.');
  });

  test('commits nothing for someone who is not in "authors"', async () => {
    const run = await step(await opened());
    expect(run.stdout).toContain('::warning::Nothing was committed. The pull request is by maintainer');
    expect(run.summary).toContain('Would be set to v5');
    expect(github.calls.writes()).toEqual([]);
  });

  test('refuses a checkout of something else', async () => {
    const run = await step(await opened(), { authors: 'maintainer' }, github.checkout('main'));
    expect(run).toMatchObject({ exitCode: 1, summary: saying('The checkout is not of pull request') });
    expect(github.calls.writes()).toEqual([]);
  });
});
