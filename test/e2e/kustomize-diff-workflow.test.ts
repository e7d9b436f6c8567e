import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { runWorkflow } from '#test/rig/act/run-workflow';
import { writeFiles } from '#test/rig/files';
import { FakeGitHub } from '#test/rig/github/fake-github';
import { tempDir } from '#test/rig/temp';
import { filesOf, kubectl, KUSTOMIZE } from './kustomize-support.ts';

const EXAMPLE = filesOf('examples/kustomize');

let github: FakeGitHub;
beforeAll(async () => void (github = await FakeGitHub.start({ files: EXAMPLE })));
afterAll(() => github.stop());

/** A mirror of kustomize's releases, each of which starts the installed program. kubectl 1.22 holds 4.2.0. */
function mirror(): string {
  const root = tempDir();
  for (const [version, command] of Object.entries({ 'v4.2.0': kubectl('1.22.4'), 'v5.8.1': KUSTOMIZE })) {
    const script = `#!/bin/sh\nshift\nexec ${command} "$@"\n`;
    const cwd = writeFiles(join(root, 'kustomize', version), { kustomize: { executable: script } });
    execFileSync('tar', ['-czf', `kustomize_${version}_linux_amd64.tar.gz`, 'kustomize'], { cwd });
  }
  return pathToFileURL(root).href;
}

test('the example moves staging on a label, and fails over what differs in production', async () => {
  const pull = github.openPullRequest({ as: 'maintainer', files: { 'note.txt': '' }, labels: ['kustomize-staging'] });
  const run = await runWorkflow({
    workflow: 'examples/workflows/kustomize.yml',
    github,
    pullRequest: pull,
    vars: { KUSTOMIZE_MIRROR: mirror() },
  });

  const job = (environment: string) => run.jobs.find(({ matrix }) => matrix.environment === environment)!;
  // act marks a matrix job as failed once a sibling has, so the step's own result is read from the log.
  expect(run.log).toMatch(/\(staging\)\].*Success - Main steadystate/);
  expect(job('production').result).toBe('failure');
  expect(job('production').summary).toContain('Deployment/worker in production: metadata.creationTimestamp was added');
  const [staging, production] = ['argocd/staging/web.yaml', 'argocd/production/web.yaml'] as const;
  expect(github.readFile(staging, pull.headSha)).toBe(
    EXAMPLE[staging]!.replace('overlays/staging\n', '$&    kustomize:\n      version: v5.8.1\n'),
  );
  expect(github.readFile(production, pull.headSha)).toBe(EXAMPLE[production]);
});
