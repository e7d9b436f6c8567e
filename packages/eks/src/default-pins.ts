import { posix } from 'node:path';
import { parentOf } from '#core/paths';
import { isModuleFile, isVarFile, loadedByRoot } from '#terraform/files/kinds';
import { stringOf } from '#terraform/hcl/syntax';
import type { Assignment, SourceFile } from './assignments.ts';
import { environmentsNamedIn, type ClusterEnvironment } from './environments.ts';
import type { Ownership, OwnershipLookup } from './ownership.ts';

type Pin = Assignment & Ownership;

export interface PinSources {
  files: readonly SourceFile[];
  /** Of all files, parsed or not. */
  paths: readonly string[];
  ownershipOf: OwnershipLookup;
}

/** The environments in which one of `others` surely takes the place of a variable's default. */
export function overridingDefault(variable: Pin, others: readonly Pin[], sources: PinSources): ClusterEnvironment[] {
  const values = others.filter(({ isDefault, keys }) => !isDefault && keys.includes(variable.keys[0] ?? ''));
  const given = values.length > 0 ? givenByEveryCall(variable, sources) : [];
  const isOfAnotherModule = (file: string): boolean =>
    parentOf(file) !== parentOf(variable.file) &&
    sources.paths.some((path) => parentOf(path) === parentOf(file) && isModuleFile(path));
  return values.flatMap((value) => {
    const { file, environments } = value;
    if (isVarFile(file) && !isPassed(value, variable)) return [];
    const needsCall = isModuleFile(file) || (isVarFile(file) && isOfAnotherModule(file));
    return environments.filter((environment) => !needsCall || given.includes(environment));
  });
}

/** The environments whose calls of the variable's module all set it. */
function givenByEveryCall(variable: Pin, { files, ownershipOf }: PinSources): ClusterEnvironment[] {
  const calls = files.flatMap(({ path, assignments }) => {
    const inCalls = assignments.filter(({ block }) => block === 'module');
    return inCalls
      .filter(({ keys }) => keys[1] === 'source')
      .filter(({ value }) => posix.join(parentOf(path), stringOf(value) ?? '', '.') === parentOf(variable.file))
      .map((source) => ({
        environments: ownershipOf(source).environments,
        setsIt: inCalls.some(({ keys }) => keys[0] === source.keys[0] && keys[1] === variable.keys[0]),
      }));
  });
  return calls
    .flatMap(({ environments }) => environments)
    .filter((environment) => calls.every(({ environments, setsIt }) => setsIt || !environments.includes(environment)));
}

/** Unlike example.tfvars, the var file is always loaded, or is an environment's own. */
function isPassed({ file, environments, decidedBy }: Pin, variable: Pin): boolean {
  if (loadedByRoot(file) || decidedBy === 'comment') return true;
  const names = posix.relative(parentOf(variable.file), file).split('/');
  const holdsVersion = environments.some(({ pins }) => pins.some(({ home }) => home.file === file));
  return holdsVersion || environmentsNamedIn(names, environments).length > 0;
}
