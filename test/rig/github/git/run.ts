import { spawnSync } from 'node:child_process';

/** Runs git, deaf to the machine's configuration and to the variables of a surrounding repository. */
export function runGit(cwd: string, args: string[], accepted = [0]): { status: number; stdout: string } {
  const env = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1' };
  const { status, stdout, stderr, error } = spawnSync('git', args, { cwd, env, encoding: 'utf8', maxBuffer: 2 ** 28 });
  if (status === null || !accepted.includes(status)) throw error ?? new Error(`git ${args.join(' ')}: ${stderr}`);
  return { status, stdout };
}
