import { execFileSync } from 'node:child_process';
import { mkdirSync, rmSync, readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { input, setOutput, variable } from './step.ts';

const dir = resolve(variable('GITHUB_WORKSPACE'), input('path'));
const git = (...args: string[]): string => execFileSync('git', args, { cwd: dir, encoding: 'utf8' }).trim();

/** What to fetch, the ref to keep it under, and the branch to make of it. By default, the event's commit. */
function target(ref: string): { source: string; tracking?: string; branch?: string } {
  if (/^[0-9a-f]{40}$/.test(ref)) return { source: ref };
  const named = ref || variable('GITHUB_REF');
  const full = named.startsWith('refs/') ? named : `refs/heads/${named}`;
  const source = ref ? full : variable('GITHUB_SHA');
  const branch = /^refs\/heads\/(.+)/.exec(full)?.[1];
  return {
    source,
    branch,
    tracking: branch ? `refs/remotes/origin/${branch}` : full.replace('refs/', 'refs/remotes/'),
  };
}

const { source, tracking, branch } = target(input('ref'));
const fetch = (...args: string[]): string => git('fetch', '--quiet', '--no-tags', '--no-auto-gc', 'origin', ...args);
const refspec = tracking ? `+${source}:${tracking}` : source;

mkdirSync(dir, { recursive: true });
for (const entry of readdirSync(dir)) rmSync(join(dir, entry), { recursive: true });
git('init', '--quiet', '--initial-branch=main');
git('remote', 'add', 'origin', variable('STAND_IN_CLONE_URL'));
if (input('fetch-depth') === '0') {
  fetch('+refs/heads/*:refs/remotes/origin/*');
  fetch(refspec);
} else {
  fetch(`--depth=${input('fetch-depth')}`, refspec);
}
git('checkout', '--quiet', '--force', ...(branch ? ['-B', branch] : ['--detach']), tracking ?? source);
setOutput('commit', git('rev-parse', 'HEAD'));
