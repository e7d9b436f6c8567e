import { mkdirSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import path from 'node:path';
import pLimit from 'p-limit';
import type { JobContext } from '#core/job';
import { count } from '#core/words';
import { mayHoldApplications } from '../argocd/applications.ts';
import { build, type Build, type BuildOptions, type Side } from './build.ts';
import { compareBuildOutput, type BuildComparison } from './verdict.ts';

export type FolderResult = { path: string } & BuildComparison;

interface Comparison {
  result: FolderResult;
  /** What an app of apps renders today. Other renderings are let go, since there may be thousands. */
  withApplications?: string;
}

export type Compare = (folders: readonly string[]) => Promise<Comparison[]>;

interface CompareOptions extends BuildOptions {
  output: string | undefined;
  parallelism: number | undefined;
}

const PROGRESS_EVERY_MILLISECONDS = 10_000;

/** Builds kustomizations with both commands, in parallel, and judges each as its builds end. */
export function comparer(options: CompareOptions, context: JobContext): Compare {
  const limit = pLimit(options.parallelism ?? defaultParallelism(options));
  const output = options.output && path.resolve(context.directory, options.output);

  async function compareOne(folder: string): Promise<Comparison> {
    const start = (side: Side): Promise<Build> => limit(() => build(side, folder, options, context));
    const [before, after] = await Promise.all([start('old'), start('new')]);
    if (output) keep(output, folder, { old: before, new: after });
    const rendering = [before, after].find(({ failure }) => !failure)?.stdout ?? '';
    return {
      result: { path: folder, ...compareBuildOutput(before, after) },
      withApplications: mayHoldApplications(rendering) ? rendering : undefined,
    };
  }

  return async (folders) => {
    const advance = progress(folders.length, context);
    try {
      return await Promise.all(folders.map((folder) => compareOne(folder).finally(advance)));
    } finally {
      limit.clearQueue();
    }
  };
}

/** Helm builds unpack their charts beside the kustomization, where two at once trip over each other. */
function defaultParallelism(options: BuildOptions): number {
  const usesHelm = [...options.old.args, ...options.new.args].some((arg) => /^--enable-helm(=true)?$/.test(arg));
  return usesHelm ? 1 : availableParallelism();
}

function progress(total: number, { clock, log }: JobContext): () => void {
  let done = 0;
  let toldAt = clock.now();
  return () => {
    done++;
    if (clock.now() - toldAt < PROGRESS_EVERY_MILLISECONDS) return;
    toldAt = clock.now();
    log.info(`Compared ${done} of ${count(total, 'kustomization')}.`);
  };
}

function keep(output: string, folder: string, builds: Record<Side, Build>): void {
  const target = path.join(output, ...folder.split('/').map((part) => (part === '..' ? '__' : part)));
  mkdirSync(target, { recursive: true });
  for (const [side, { stdout, stderr }] of Object.entries(builds)) {
    writeFileSync(path.join(target, `${side}.yaml`), stdout, { mode: 0o600 });
    writeFileSync(path.join(target, `${side}.log`), stderr, { mode: 0o600 });
  }
}
