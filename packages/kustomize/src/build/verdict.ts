import { compareRenderings } from '../manifests/compare.ts';
import { readRendering, type Rendering } from '../manifests/rendering.ts';
import type { Build } from './build.ts';

export type BuildVerdict = 'same' | 'different' | 'error';

export interface BuildComparison {
  verdict: BuildVerdict;
  differences: string[];
  /** The cause, when the verdict is `error`. */
  error?: string;
}

export function compareBuildOutput(oldBuild: Build, newBuild: Build): BuildComparison {
  const identical = oldBuild.stdout === newBuild.stdout && oldBuild.failure === newBuild.failure;
  const before = read(oldBuild);
  const after = identical ? before : read(newBuild);
  if (typeof before === 'string' || typeof after === 'string') {
    return { verdict: 'error', differences: [], error: describeProblems(before, after) };
  }
  const differences = identical ? [] : compareRenderings(before, after);
  return { verdict: differences.length > 0 ? 'different' : 'same', differences };
}

function read({ failure, stdout }: Build): Rendering | string {
  return failure ?? readRendering(stdout);
}

function describeProblems(before: Rendering | string, after: Rendering | string): string {
  const problems = before === after ? { Each: before } : { 'The old': before, 'The new': after };
  return Object.entries(problems)
    .flatMap(([which, problem]) => (typeof problem === 'string' ? `${which} build ${problem}` : []))
    .join('\n');
}

/** The worst of them. Nothing compared proves nothing. */
export function overallVerdict(results: readonly BuildComparison[]): BuildVerdict {
  if (results.length === 0 || results.some(({ verdict }) => verdict === 'error')) return 'error';
  return results.some(({ verdict }) => verdict === 'different') ? 'different' : 'same';
}
