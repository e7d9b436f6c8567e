import type { Location } from '#core/errors';
import type { Environment } from '#core/process';
import type { GitHub } from './client.ts';

/** An address of a pull request that leaves no trace in its timeline. Only github.com has one. */
export function quietUrlOf({ webUrl }: Pick<GitHub, 'webUrl'>, number: number): string | undefined {
  const [, repository] = /^https:\/\/github\.com\/(.+)/.exec(webUrl) ?? [];
  return repository && `https://redirect.github.com/${repository}/pull/${number}`;
}

/** A file as it is at a commit. */
export function fileUrlOf({ webUrl }: GitHub, commit: string, { file, line }: Location): string {
  return `${webUrl}/blob/${[commit, ...file.split('/')].map(encodeURIComponent).join('/')}${line ? `#L${line}` : ''}`;
}

/** Undefined outside a workflow. */
export function runUrlOf({ webUrl }: GitHub, { GITHUB_RUN_ID: run }: Environment): string | undefined {
  return run ? `${webUrl}/actions/runs/${run}` : undefined;
}
