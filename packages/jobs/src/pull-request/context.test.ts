import { expect, test } from '@jest/globals';
import { Git } from '#core/git';
import type { JobContext } from '#core/job';
import { cleanEnv } from '#test/rig/environment';
import { Repo } from '#test/rig/repo';
import { resolvePullRequest } from './context.ts';

const origin = Repo.create({ start: '' });
const fork = origin.sha();
origin.branch('change');
const head = origin.commit({ ours: '' });
origin.checkout('main');
const tip = origin.commit({ theirs: '' });
origin.branch('merge');
origin.git('merge', '--no-ff', '-m', 'Merge', 'change');

test.each([
  // The merge commit's first parent counts, however stale the event.
  ['merge', true, tip],
  ['change', true, fork],
  ['main', false, fork],
])('in a shallow checkout of %s, the pull request is checked out: %s', async (branch, isCheckedOut, base) => {
  const git = await Git.open(origin.clone('--depth=1', `--branch=${branch}`).dir, { env: await cleanEnv() });
  const pull = await resolvePullRequest({ base: fork, head }, { git } as JobContext);
  const change = await pull.change();
  expect([pull.isCheckedOut, (await pull.baseTree()).commit]).toEqual([isCheckedOut, base]);
  expect([change.base, change.files.map(({ path }) => path)]).toEqual([base, ['ours']]);
});
