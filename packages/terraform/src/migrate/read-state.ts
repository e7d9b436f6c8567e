import { mkdtempSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { applyEdits } from '#core/edits';
import { readText, withoutBom, writeAtomically } from '#core/files';
import { parentOf } from '#core/paths';
import { isModuleFile, LOCK_FILE } from '../files/kinds.ts';
import { parseFile } from '../hcl/parser.ts';
import { blocksOf, type Block } from '../hcl/syntax.ts';
import type { Module, ModuleFile } from '../modules/load.ts';
import type { InCopy, Planner } from '../plan/planner.ts';
import { linkMissing } from '../run/copy.ts';
import { StateError } from '../run/diagnostics.ts';
import { toolOf, type Tool } from '../run/tool.ts';
import type { State } from '../states/state.ts';
import { readInventory, type HeldResource } from './inventory.ts';

const PROVIDERS = 'required_providers';

const reads = new WeakMap<State, Promise<HeldResource[]>>();

/** What a state holds. It is read once in a run. */
export function readState(planner: Planner, state: State, root: Module): Promise<HeldResource[]> {
  const read = reads.get(state) ?? pullState(planner, state, root);
  reads.set(state, read);
  return read;
}

/**
 * Init refuses a call whose inputs are not yet renamed, and a lock file that is too old for the
 * new version. The state is then read through a root that has only the backend.
 */
async function pullState(planner: Planner, state: State, root: Module): Promise<HeldResource[]> {
  const pull = async (copy?: InCopy): Promise<HeldResource[]> =>
    readInventory(await planner.open(state, (opened) => opened.pull(), copy));
  try {
    return await pull();
  } catch (error) {
    // A timeout has no text of the program's.
    if (!(error instanceof StateError) || error.published.phase !== 'init' || !error.privateText) throw error;
    const { git, tool } = planner.options;
    const beforeInit = (folder: string): Promise<void> => keepOnlyBackend(folder, toolOf(state, tool));
    return pull(state.terragrunt ? { root: git.root, beforeInit } : { root: backendView(planner, state, root) });
  }
}

async function keepOnlyBackend(folder: string, tool: Tool): Promise<void> {
  for (const name of readdirSync(folder).filter(isModuleFile)) {
    const file = path.join(folder, name);
    const text = readText(file) ?? '';
    writeAtomically(file, withOnlyBackend({ path: name, text, body: await parseFile(text, name) }, tool));
  }
}

/** Made of links, so that relative paths and inherited version files lead where they did. */
function backendView({ options, scratch }: Planner, state: State, root: Module): string {
  const view = mkdtempSync(path.join(scratch, 'view-'));
  const { root: checkout } = options.git;
  const tool = toolOf(state, options.tool);
  for (const file of root.files) writeAtomically(path.join(view, file.path), withOnlyBackend(file, tool));
  const lock = readText(path.join(checkout, state.path, LOCK_FILE));
  if (lock !== undefined) writeAtomically(path.join(view, state.path, LOCK_FILE), lock);
  linkMissing(checkout, view, '.', (file) => parentOf(file) === state.path && isModuleFile(file));
  return view;
}

/** Without `required_providers`, which the lock file may no longer fit. */
function withOnlyBackend({ path: file, text, body }: Pick<ModuleFile, 'path' | 'text' | 'body'>, tool: Tool): string {
  // OpenTofu's backend and encryption can refer to variables and locals.
  const types = tool === 'tofu' ? ['terraform', 'variable', 'locals'] : ['terraform'];
  if (file.endsWith('.json')) {
    const entries = Object.entries(JSON.parse(withoutBom(text)) as object).filter(([type]) => types.includes(type));
    return JSON.stringify(Object.fromEntries(entries), (key, value: unknown) =>
      key === PROVIDERS ? undefined : value,
    );
  }
  const blocks = body.blocks.filter(({ type }) => types.includes(type));
  const withoutProviders = (block: Block): string => {
    const cuts = blocksOf(block, PROVIDERS).map(({ start, end }) => ({ start, end, text: '' }));
    return applyEdits(text.slice(0, block.end), cuts).slice(block.start);
  };
  return blocks.map((block) => `${withoutProviders(block)}\n`).join('');
}
