import type { Location } from '#core/errors';
import { nameOf } from '#core/paths';
import type { Tree } from '#core/tree';
import { withoutInstanceKeys } from '../addresses/resources.ts';
import { blocksOf, type Block } from '../hcl/syntax.ts';
import { moduleLoader, type Module, type ModuleFile, type ModuleLoader } from '../modules/load.ts';
import type { CallSite } from '../modules/walk.ts';
import type { Tool } from '../run/tool.ts';
import { localSourcesOf, readUnit } from '../terragrunt/unit.ts';
import type { State } from './state.ts';

/** How far the repository's code leads towards an address. */
export interface Declaration {
  /** The calls on the way, from the root. If nothing is `found`, the last may be of a remote module. */
  through: CallSite[];
  /** The last module that was reached. */
  module: Module;
  /** Absent if it is in a remote module, is generated, or is in the code no more. */
  found?: { block: Block; file: ModuleFile };
}

/** Finds the blocks of a state's addresses. A file that does not parse rejects with `HclSyntaxError`. */
export async function declarationFinder(
  tree: Tree,
  state: State,
  tool: Tool,
  load: ModuleLoader = moduleLoader(tree, tool),
): Promise<(address: string) => Promise<Declaration>> {
  const sources = state.terragrunt ? localSourcesOf(await readUnit(tree, state.path)) : [];
  const root = (await Promise.all([...sources.slice(0, 1), state.path].map(load))).reduce(overlaid);
  return async (address) => {
    const names = withoutInstanceKeys(address).split('.');
    const through: CallSite[] = [];
    let module = root;
    while (names[0] === 'module') {
      const [, name] = names.splice(0, 2);
      const call = module.calls.find((each) => each.name === name);
      if (call) through.push({ call, module });
      if (call?.directory === undefined) return { through, module };
      module = await load(call.directory);
    }
    return { through, module, found: blockNamed(names, module) };
  };
}

/** The line to show for an address: its block's, or else that of the call which leads to it. */
export function placeOf({ through, found }: Declaration): Required<Location> | undefined {
  const place = found ?? through.at(-1)?.call;
  return place && { file: place.file.realPath, line: place.block.line };
}

/** Terragrunt lays a unit's files over those of its source. */
function overlaid(source: Module, unit: Module): Module {
  const isKept = ({ path }: ModuleFile): boolean => !unit.files.some((file) => nameOf(file.path) === nameOf(path));
  return {
    directory: source.directory,
    files: [...source.files.filter(isKept), ...unit.files].sort((a, b) => Number(a.override) - Number(b.override)),
    calls: [...source.calls.filter(({ file }) => isKept(file)), ...unit.calls],
  };
}

function blockNamed(names: readonly string[], { files }: Module): Declaration['found'] {
  const [type = '', ...labels] = ['data', 'output', 'action'].includes(names[0] ?? '') ? names : ['resource', ...names];
  for (const file of files) {
    const block = blocksOf(file.body, type).find((each) => each.labels.join('.') === labels.join('.'));
    if (block) return { block, file };
  }
  return undefined;
}
