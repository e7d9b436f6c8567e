import { randomUUID } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { UserError } from '#core/errors';
import type { Planner } from '../plan/planner.ts';
import { runInState } from '../run/commands.ts';
import { unattended } from '../run/environment.ts';
import { toolOf } from '../run/tool.ts';
import type { State } from '../states/state.ts';
import { satisfies } from '../versions/constraints.ts';
import type { Formatter } from './edits/edit-calls.ts';

/** For commands that need no init. They run in the state's directory, where a version manager picks its version. */
async function runUninitialised(planner: Planner, state: State, args: string[]): Promise<string> {
  const { git, signal, tool } = planner.options;
  const env = await planner.environmentOf(state);
  const [program, cwd] = [toolOf(state, tool), path.join(git.root, state.stack?.directory ?? state.path)];
  return (await runInState({ root: git.root, state, program, cwd, env: unattended(env), signal }, args)).stdout;
}

export async function requireRemovedBlocks(planner: Planner, state: State): Promise<void> {
  const printed = await runUninitialised(planner, state, ['version']);
  const [found = 'a program that names no version', version = ''] = /^\w+ v(\d\S*)/m.exec(printed) ?? [];
  if (satisfies(version, '>= 1.7', 'tool')) return;
  throw new UserError(`migrate needs Terraform or OpenTofu 1.7 or later, for "removed" blocks. This is ${found}.`);
}

export function formatter(planner: Planner, state: State): Formatter {
  return async (text) => {
    const file = path.join(planner.scratch, `${randomUUID()}.tf`);
    writeFileSync(file, text);
    await runUninitialised(planner, state, ['fmt', file]);
    return readFileSync(file, 'utf8');
  };
}
