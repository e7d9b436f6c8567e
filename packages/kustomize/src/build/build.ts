import path from 'node:path';
import { shellWord } from '#core/document';
import { UserError } from '#core/errors';
import type { JobContext } from '#core/job';
import { LimitError, type SizeLimit } from '#core/limits';
import { MissingProgramError, runProcess, withTimeout, type ProcessResult } from '#core/process';
import { mayHoldSecrets } from '../kustomization.ts';
import type { CommandLine } from './command-line.ts';
import { knownCause, wholeCause } from './failure-cause.ts';

export type Side = 'old' | 'new';
export type BuildOptions = Record<Side, CommandLine> & { timeout: number };

export interface Build {
  stdout: string;
  stderr: string;
  /** Completes "The old build …". Unlike the two above, it is safe to show. */
  failure?: string;
}

const RENDERING_SIZE: SizeLimit = { bytes: 64 * 1024 * 1024, label: 'the limit of 64 MiB for a rendering' };

export async function build(side: Side, folder: string, options: BuildOptions, context: JobContext): Promise<Build> {
  const { root } = context.git;
  const { program, args: given } = options[side];
  // Without the dot, a folder's name could pass for an option or for a remote address.
  const args = [...given, `.${path.sep}${path.relative(context.directory, path.resolve(root, folder))}`];
  const signal = withTimeout(context.signal, options.timeout);
  const stopped = (failure: string): Build => ({ stdout: '', stderr: '', failure });

  try {
    const { env, directory: cwd } = context;
    const result = await runProcess(program, args, { cwd, env, signal, outputLimit: RENDERING_SIZE });
    if (result.exitCode === 0) return result;
    return { ...result, failure: describeFailure(result, [program, ...args], root, folder) };
  } catch (error) {
    context.signal.throwIfAborted();
    if (error instanceof MissingProgramError) throw new UserError(`Input "${side}": ${error.message}`);
    if (error instanceof LimitError) return stopped(`was stopped. ${error.message}`);
    if (signal.aborted) return stopped(`was stopped after ${options.timeout / 1000}s. Raise "timeout".`);
    throw error;
  }
}

function describeFailure({ exitCode, stderr }: ProcessResult, command: string[], root: string, folder: string): string {
  const message = stderr.replaceAll(root + path.sep, '');
  const guarded = mayHoldSecrets(root, folder);
  const cause = guarded ? knownCause(message) : wholeCause(message);
  const failed = cause ? `failed: ${cause}` : `failed with exit code ${exitCode}`;
  if (!guarded || !message.trim()) return failed;
  return `${failed}. Its full message could quote a Secret. To see it, run: ${command.map(shellWord).join(' ')}`;
}
