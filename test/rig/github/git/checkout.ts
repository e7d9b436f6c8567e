import { mkdirSync, mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import type { GitRepository } from './repository.ts';
import { runGit } from './run.ts';

export interface CheckoutOptions {
  /** Of a pull request: its test merge (the default) or its head. */
  ref?: 'merge' | 'head';
  /** Default 1. With 0, all history of all branches. */
  depth?: number;
  /** Default: a temp folder that goes when the stand-in stops. */
  directory?: string;
}

/** As with actions/checkout, a pull request is left detached and a branch is checked out by name. */
export function checkout(git: GitRepository, ref: string, { depth = 1, directory }: CheckoutOptions): string {
  const workspace = directory ?? mkdtempSync(join(git.scratch, 'checkout-'));
  const branch = /^refs\/heads\/(.+)/.exec(ref)?.[1];
  const tracking = branch ? `refs/remotes/origin/${branch}` : ref.replace('refs/', 'refs/remotes/');
  const history = depth === 0 ? ['+refs/heads/*:refs/remotes/origin/*'] : [`--depth=${depth}`];
  const wanted = depth === 0 && branch ? [] : [`+${git.commit(ref).sha}:${tracking}`];
  mkdirSync(workspace, { recursive: true });
  runGit(workspace, ['init', '--quiet', '--template=']);
  runGit(workspace, ['remote', 'add', 'origin', git.url]);
  runGit(workspace, ['fetch', '--quiet', '--no-tags', '--no-auto-gc', 'origin', ...history, ...wanted]);
  runGit(workspace, ['checkout', '--quiet', '--force', ...(branch ? ['-B', branch] : ['--detach']), tracking]);
  return workspace;
}
