import { unique } from '#core/collections';
import type { Module, ModuleCall, ModuleLoader } from './load.ts';

export interface CallSite {
  call: ModuleCall;
  /** The module that makes the call. */
  module: Module;
}

/** A call that a root reaches. */
export interface ReachedCall extends CallSite {
  /** The calls that lead to it, from the root. */
  through: CallSite[];
  /** The module that it calls, if that was followed. */
  called?: Module;
}

interface WalkOptions {
  /** Where the last of these calls leads. By default only a local source leads anywhere. */
  directoryOf?: (chain: readonly CallSite[]) => string | undefined;
  /** Go into a module again for each call of it, as addresses do. By default it is entered once. */
  eachCall?: boolean;
}

/** The calls of a root and of its modules at any depth, each followed by those of the module that it calls. */
export async function walkCalls(root: Module, load: ModuleLoader, options: WalkOptions = {}): Promise<ReachedCall[]> {
  const { directoryOf = (chain: readonly CallSite[]) => chain.at(-1)?.call.directory, eachCall } = options;
  const reached: ReachedCall[] = [];
  const entered = new Set<string>();
  async function enter(module: Module, through: CallSite[]): Promise<void> {
    if (entered.has(module.directory)) return;
    entered.add(module.directory);
    for (const call of module.calls) {
      const chain = [...through, { call, module }];
      const directory = directoryOf(chain);
      const called = directory === undefined ? undefined : await load(directory);
      reached.push({ call, module, through, called });
      if (called) await enter(called, chain);
    }
    if (eachCall) entered.delete(module.directory);
  }
  await enter(root, []);
  return reached;
}

/** The modules that these calls lead to, each once. */
export function calledModules(calls: readonly ReachedCall[]): Module[] {
  return unique(calls.flatMap(({ called }) => called ?? []));
}
