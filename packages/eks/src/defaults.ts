import { unique } from '#core/collections';
import { isWithin, nameOf, parentOf } from '#core/paths';
import { fileKind, isModuleFile, isUnitFile } from '#terraform/files/kinds';
import { attributeOf, blocksOf, stringOf, type Block } from '#terraform/hcl/syntax';
import { pathOf } from '#terraform/modules/sources';
import type { SourceFile } from './assignments.ts';
import type { ClusterPin } from './cluster-pins.ts';
import { tellingWords } from './environments.ts';
import type { Sources } from './sources.ts';

/** Who gives a variable a value, and who leaves its default in force. */
interface Uses {
  isOverridden: boolean;
  overrides: ClusterPin[];
  leftBy: ClusterPin['home'][];
}

/** A variable's default is the version of whoever gives no other value, and of nobody else. */
export function resolveDefaults(pins: readonly ClusterPin[], sources: Sources): ClusterPin[] {
  const uses = new Map(pins.filter((pin) => pin.isDefault).map((pin) => [pin, usesOf(pin, pins, sources)]));
  const running = pins.flatMap((pin): ClusterPin[] => {
    const own = uses.get(pin);
    if (!own) return [{ ...pin, variable: [...uses].find(([, { overrides }]) => overrides.includes(pin))?.[0] }];
    const homes = own.isOverridden ? own.leftBy : [pin.home];
    return homes.map((home) => ({ ...pin, home, variable: pin }));
  });
  // A marked default is still what Renovate updates.
  return running.length > 0 ? running : pins.filter(({ markers }) => markers.length > 0);
}

function usesOf(variable: ClusterPin, pins: readonly ClusterPin[], sources: Sources): Uses {
  const [name = ''] = variable.keys;
  const folder = parentOf(variable.file);
  const calls = sources.parsed.flatMap((file) => callsTo(folder, file).map((call) => ({ file: file.path, call })));
  const silent = calls.filter(({ call }) => !attributeOf(call, name));
  const passed = pins.filter(({ file, keys }) => calls.some((at) => at.file === file && at.call.labels[0] === keys[0]));

  const isBelow = (value: ClusterPin, other: ClusterPin): boolean => isWithin(value.file, parentOf(other.file));
  // A var file that is below no variable's folder, as in `../vars`, may be for any of them.
  const values = pins.filter(
    (value) =>
      fileKind(value.file) !== 'module' &&
      value.keys.includes(name) &&
      (isBelow(value, variable) || !pins.some((any) => any.isDefault && isBelow(value, any))),
  );
  const giving = values.map(({ file }) => file);
  const files =
    giving.length === 0
      ? []
      : [...silentVarFiles(giving, sources.paths), ...silentUnits(giving, variable, sources.parsed)];
  return {
    isOverridden: values.length > 0 || silent.length < calls.length,
    overrides: [...passed, ...values],
    leftBy: [
      ...silent.map(({ file, call }) => ({ file, keys: [...call.labels, ...variable.keys] })),
      ...files.map((file) => ({ file, keys: variable.keys })),
    ],
  };
}

function callsTo(folder: string, { path, body }: SourceFile): Block[] {
  return blocksOf(body, 'module').filter((call) => {
    const source = stringOf(attributeOf(call, 'source'));
    return source !== undefined && pathOf(source, parentOf(path)) === folder;
  });
}

/** Whether a var file or its folder is named as an environment's is, unlike `common.tfvars` or `backend-prod.tfvars`. */
function namesEnvironment(path: string): boolean {
  const words = tellingWords(nameOf(path));
  if (path.includes('.auto.') || /^(common|shared|globals?|defaults)?$/.test(words.join('-'))) return false;
  return !words.some((word) => /^(backend|secrets?|tags|example|sample|template)$/.test(word));
}

/** If `staging.tfvars` gives a version and `production.tfvars` does not, production runs the default. So with folders. */
function silentVarFiles(giving: readonly string[], paths: readonly string[]): string[] {
  const varFiles = paths.filter((path) => fileKind(path) === 'variables' && !giving.includes(path));
  const foldersWith = (files: readonly string[]): Set<string> => new Set(files.map(parentOf));
  const roots = foldersWith(paths.filter(isModuleFile));
  const given = foldersWith(giving);

  function peersOf(file: string): string[] {
    const folder = parentOf(file);
    if (namesEnvironment(file)) return varFiles.filter((path) => parentOf(path) === folder && namesEnvironment(path));
    if (roots.has(folder) || !namesEnvironment(folder)) return [];
    return varFiles.filter((path) => {
      const other = parentOf(path);
      const isAlike = nameOf(path) === nameOf(file) && parentOf(other) === parentOf(folder);
      return isAlike && !roots.has(other) && !given.has(other) && namesEnvironment(other);
    });
  }
  return unique(giving.filter((file) => fileKind(file) === 'variables').flatMap(peersOf));
}

/** Terragrunt units of the module that give no version, where the others give theirs in their own files. */
function silentUnits(giving: readonly string[], variable: ClusterPin, files: readonly SourceFile[]): string[] {
  if (!giving.every(isUnitFile)) return [];
  const [name = ''] = variable.keys;
  const ending = `/${nameOf(parentOf(variable.file))}"`;
  return files
    .filter(({ path }) => isUnitFile(path) && !giving.some((file) => isWithin(path, parentOf(file))))
    .filter(({ assignments }) => !assignments.some(({ keys }) => keys.includes(name)))
    .filter(({ assignments }) =>
      assignments.some(({ keys, source }) => keys.join() === 'terraform,source' && source.endsWith(ending)),
    )
    .map(({ path }) => path);
}
