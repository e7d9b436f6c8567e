/** What release 1.0.0 wrote or was given, and the ways to put it before today's code. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach } from '@jest/globals';
import { filesOf } from '#test/e2e/kustomize-support';
import { writeFiles } from '#test/rig/files';
import { FakeGitHub, type Files, type PullRequest } from '#test/rig/github/fake-github';
import { tempDir } from '#test/rig/temp';
import { PROJECT_ROOT } from '#test/rig/tools';

const V1 = 'test/released/fixtures/v1';

export const frozenPath = (path: string): string => join(PROJECT_ROOT, V1, path);
export const frozen = (path: string): string => readFileSync(frozenPath(path), 'utf8');
export const frozenFiles = (folder: string): Record<string, string> => filesOf(join(V1, folder));

/** The repository of which the reports and the issues speak. */
export const REPOSITORY = frozenFiles('repository');

const started: FakeGitHub[] = [];
afterEach(() => Promise.all(started.splice(0).map((github) => github.stop())));

export async function startGitHub(files: Files = REPOSITORY): Promise<FakeGitHub> {
  const github = await FakeGitHub.start({ files });
  started.push(github);
  github.addUser('web-owner');
  return github;
}

export const bumpOf = (state: string): Record<string, string> => ({
  [`${state}/versions.tf`]: REPOSITORY[`${state}/versions.tf`]!.replace('1.7', '1.9'),
});

/** A folder of these reports, as if the release had just made them for this commit. */
export function reportsAt(texts: string[], commit: string, baseCommit?: string): string {
  const files = texts.map((text, index) => {
    const report = JSON.parse(text) as { base?: object };
    const base = report.base && { ...report.base, commit: baseCommit };
    return [`${index}.json`, JSON.stringify({ ...report, commit, plannedAt: new Date().toISOString(), base })];
  });
  return writeFiles(tempDir(), Object.fromEntries(files));
}

/** The options of a step on the pull request that is given one frozen report. */
export function stepWith(report: string, github: FakeGitHub, pull: PullRequest, inputs: Record<string, string> = {}) {
  const reports = reportsAt([frozen(`reports/${report}.json`)], pull.headSha, pull.baseSha);
  return { github, cwd: github.checkout(pull), event: github.pullRequestEvent(pull), inputs: { reports, ...inputs } };
}
