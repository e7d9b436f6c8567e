import { unique } from '#core/collections';
import { unless, UserError, type Location } from '#core/errors';
import type { Git } from '#core/git';
import { isCommitId } from '#core/history';
import { memoizedWeakly } from '#core/memoized';
import { nameOf } from '#core/paths';
import { isUnitFile, isVarFile, loadedByRoot } from '#terraform/files/kinds';
import { attributeNamed, blocksOf, type Block } from '#terraform/hcl/syntax';
import { moduleSkimmer, type Module, type ModuleFile } from '#terraform/modules/load';
import { locate } from '#terraform/modules/reads';
import type { Tool } from '#terraform/run/tool';
import { accountsIn, type Account } from '#terraform/states/accounts';
import { backendOf } from '#terraform/states/backends';
import { declarationFinder, placeOf, type Declaration } from '#terraform/states/declarations';
import type { Layout } from '#terraform/states/layout';
import { unsetVariables } from '#terraform/states/required-variables';
import { rootReader } from '#terraform/states/root-code';
import type { State } from '#terraform/states/state';
import { snapshotsOf, type Snapshot } from './snapshots.ts';

/** What the code that was planned adds to a report. */
export interface StateCode {
  /** By address: where it is declared, and the files or directories in which a change to it was likely made. */
  addresses: ReadonlyMap<string, { place?: Location; paths: string[] }>;
  /** The files that set the state's variables. */
  valueFiles: string[];
  backend?: Location;
  accounts: Account[];
  /** The required variables that whoever runs it must set. */
  variables: string[];
}

interface Wanted {
  state: State;
  commit: string;
  tool: Tool;
  addresses: readonly string[];
}

/** Undefined where the code cannot be had. */
export type CodeLookup = (wanted: Wanted) => Promise<StateCode | undefined>;

const filesOf = ({ tree, layout }: Snapshot): Snapshot['tree'] => layout.stacks?.tree ?? tree;
const readerOf = memoizedWeakly((snapshot: Snapshot) => rootReader(filesOf(snapshot), snapshot.layout));

/** Reads nothing until it is asked. */
export function codeLookup(git: Git): CodeLookup {
  const read = async (wanted: Wanted): Promise<StateCode> => {
    const { state, commit, tool } = wanted;
    const snapshot = await snapshotsOf(git)(commit);
    const code = await (await readerOf(snapshot)).codeOf(state.path, tool);
    return {
      addresses: (await unless(UserError, findAddresses(wanted, snapshot))) ?? new Map(),
      valueFiles: valueFilesOf(state, snapshot.layout),
      backend: backendOf(code),
      accounts: accountsIn(code),
      variables: await unsetVariables(state, code),
    };
  };
  return async (wanted) => (isCommitId(wanted.commit) ? unless(UserError, read(wanted)) : undefined);
}

async function findAddresses({ state, tool, addresses }: Wanted, snapshot: Snapshot): Promise<StateCode['addresses']> {
  const tree = filesOf(snapshot);
  const find = await declarationFinder(tree, state, tool, moduleSkimmer(tree, tool));
  const found = new Map<string, { place?: Location; paths: string[] }>();
  for (const address of addresses) {
    const declaration = await unless(UserError, find(address));
    if (declaration) found.set(address, { place: placeOf(declaration), paths: pathsOf(declaration) });
  }
  return found;
}

function pathsOf({ through, module, found }: Declaration): string[] {
  const isRemote = through.some(({ call }) => call.directory === undefined);
  // A block that is gone may have been in any file.
  const own = found ? filesBehind(found, module) : isRemote ? [] : [module.directory];
  return unique([...own, ...through.flatMap((site) => filesBehind(site.call, site.module))]);
}

/** A block's file, and those with the locals and defaults that it names. */
function filesBehind({ block, file }: { block: Block; file: ModuleFile }, { files }: Module): string[] {
  const named = new Set(file.text.slice(block.start, block.end).match(/\b(?:local|var)\.[\w-]+/g));
  const gives = ({ body }: ModuleFile): boolean =>
    blocksOf(body, 'locals').some(({ attributes }) => attributes.some(({ name }) => named.has(`local.${name}`))) ||
    blocksOf(body, 'variable').some((each) => named.has(`var.${each.labels[0]}`) && attributeNamed(each, 'default'));
  return [file, ...files.filter(gives)].map(({ realPath }) => realPath);
}

function valueFilesOf({ path, settings }: State, { scan: { index } }: Layout): string[] {
  const own = index.filesIn(path).filter((file) => isUnitFile(file) || (isVarFile(file) && loadedByRoot(nameOf(file))));
  const named = (settings.varFiles ?? []).flatMap((file) => locate(index, file, path).path ?? []);
  return [...named, ...own].flatMap((file) => index.realFile(file) ?? []);
}
