import { mkdirSync, mkdtempSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { readText, withoutBom } from '#core/files';
import { isModuleFile, LOCK_FILE } from '../files/kinds.ts';
import type { Module, ModuleFile } from '../modules/load.ts';
import type { Planner } from '../plan/planner.ts';
import { StateError } from '../run/diagnostics.ts';
import type { State } from '../states/state.ts';
import { readInventory, type HeldResource } from './inventory.ts';

/**
 * What a state holds. Init can refuse a call whose inputs are not yet reworked, or not yet renamed in a dry run,
 * so the state is then read through a view of the repository in which its root has only the backend.
 */
export async function readState(planner: Planner, state: State, root: Module): Promise<HeldResource[]> {
  const pull = async (from?: string): Promise<HeldResource[]> =>
    readInventory(await planner.open(state, (opened) => opened.run(['state', 'pull']), from));
  try {
    return await pull();
  } catch (error) {
    const isInConfiguration = error instanceof StateError && error.published.phase === 'init' && error.published.file;
    if (!isInConfiguration || state.terragrunt) throw error;
    return pull(backendView(planner, state, root));
  }
}

/** Made of links, so that relative paths and inherited version files lead where they did. */
function backendView({ options, scratch }: Planner, state: State, root: Module): string {
  const view = mkdtempSync(path.join(scratch, 'view-'));
  let [real, copy] = [options.git.root, view];
  for (const folder of state.path === '.' ? [] : state.path.split('/')) {
    linkEntries(real, copy, (name) => name !== folder);
    [real, copy] = [path.join(real, folder), path.join(copy, folder)];
    mkdirSync(copy);
  }
  linkEntries(real, copy, (name) => !isModuleFile(name) && name !== LOCK_FILE);
  const lock = readText(path.join(real, LOCK_FILE));
  if (lock !== undefined) writeFileSync(path.join(copy, LOCK_FILE), lock);

  // OpenTofu's backend and encryption can refer to variables and locals.
  const kept = (state.settings.tool ?? options.tool) === 'tofu' ? ['terraform', 'variable', 'locals'] : ['terraform'];
  for (const file of root.files) writeFileSync(path.join(copy, path.basename(file.path)), withOnly(kept, file));
  return view;
}

function linkEntries(from: string, to: string, isWanted: (name: string) => boolean): void {
  for (const name of readdirSync(from).filter(isWanted)) symlinkSync(path.join(from, name), path.join(to, name));
}

function withOnly(types: readonly string[], { path: file, text, body }: ModuleFile): string {
  if (file.endsWith('.json')) {
    const entries = Object.entries(JSON.parse(withoutBom(text)) as object);
    return JSON.stringify(Object.fromEntries(entries.filter(([type]) => types.includes(type))));
  }
  const blocks = body.blocks.filter(({ type }) => types.includes(type));
  return blocks.map(({ start, end }) => `${text.slice(start, end)}\n`).join('');
}
