import { groupBy } from '#core/collections';
import { UserError } from '#core/errors';
import { isWithin, parentOf } from '#core/paths';
import { fileKind } from '#terraform/files/kinds';
import { localPathOf } from '#terraform/hcl/locals';
import { stringOf, withDescendants } from '#terraform/hcl/syntax';
import type { Assignment, Marker, SourceFile } from './assignments.ts';
import { isAddonBuild, parseMinor, type Minor } from './versions.ts';

export interface ClusterPin extends Assignment {
  minor: Minor;
  /** Where its environment is defined: here, or for a default, in the var file or call that leaves it in force. */
  home: Pick<Assignment, 'file' | 'keys'>;
  /** The variable's default that this is, or that it overrides. */
  variable?: Assignment;
}

const CLUSTER_MARKER = /renovate\s*:\s*eks(?![\w/-])|\b(depName|packageName)=(amazon-eks|aws\/eks-distro)(?![\w/-])/;

/** The pins of these files, and what looks like one but cannot be read. */
export function clusterPinsIn(
  files: readonly SourceFile[],
  keys: readonly string[],
): { pins: ClusterPin[]; errors: UserError[] } {
  const pins: ClusterPin[] = [];
  const errors = files.flatMap(strayMarkers);
  const assignments = files.flatMap((file) => file.assignments);
  const keyed = new Set(assignments.filter((assignment) => keys.some((key) => isUnderKey(assignment, key))));
  const locals = new Set([...keyed].flatMap(localsReadBy));
  const readers = groupBy(keyed, variableReadBy);
  const isRead = (assignment: Assignment): boolean =>
    isAmong(locals, assignment) || !!readers.get(assignment.keys.join('.'))?.some((by) => reaches(assignment, by));
  for (const assignment of assignments) {
    const isMarked = assignment.markers.some(marksCluster);
    if (!isMarked && !keyed.has(assignment) && !isRead(assignment)) continue;
    const pin = asPin(assignment);
    if (pin) pins.push(pin);
    else if (isMarked ? !sharesLineWithPin(assignment) : hidesVersion(assignment)) errors.push(unreadable(assignment));
  }
  return { pins, errors };
}

export function asPin(assignment: Assignment): ClusterPin | undefined {
  const { value } = assignment;
  // To Terraform, as here, an unquoted 1.30 is 1.3.
  const minor = value.kind === 'literal' ? parseMinor(String(value.value)) : undefined;
  return minor === undefined ? undefined : { ...assignment, minor, home: assignment };
}

function marksCluster(marker: Marker): boolean {
  return CLUSTER_MARKER.test(marker.text);
}

/** As in `staging = { size = 3, version = "1.33" } # renovate:eks`. */
function sharesLineWithPin({ source, siblings }: Assignment): boolean {
  return !/1[.-]\d/.test(source) && [...siblings.values()].some((text) => parseMinor(text) !== undefined);
}

/** The key holds the version itself, or a map of them by environment. */
function isUnderKey(assignment: Assignment, key: string): boolean {
  const { keys } = assignment;
  if (runsNoCluster(assignment)) return false;
  return [keys, keys.slice(0, -1)].some((path) => `.${path.join('.')}`.endsWith(`.${key}`));
}

/** As in `cluster_version = local.kube` or `local.kube[terraform.workspace]`. */
function localsReadBy({ file, value }: Assignment): string[] {
  const path = localPathOf(value.kind === 'access' ? value.of : value);
  return path ? [[parentOf(file), 'locals', ...path].join('\0')] : [];
}

function isAmong(locals: ReadonlySet<string>, { file, keys }: Assignment): boolean {
  return [keys, keys.slice(0, -1)].some((path) => locals.has([parentOf(file), ...path].join('\0')));
}

/** As in `cluster_version = var.kube`. */
function variableReadBy({ value }: Assignment): string | undefined {
  return value.kind === 'reference' && value.path[0] === 'var' ? value.path.slice(1).join('.') : undefined;
}

/** Whether a value is a default, or in a var file, of the reader's module. */
function reaches({ file, isDefault }: Assignment, reader: Assignment): boolean {
  const module = parentOf(reader.file);
  return isDefault ? parentOf(file) === module : fileKind(file) === 'variables' && isWithin(file, module);
}

/** A node group has a version of its own. Outputs, lookups and Terragrunt's mock outputs only speak of one. */
function runsNoCluster({ block, keys }: Assignment): boolean {
  if (['output', 'data', 'dependency'].includes(block)) return true;
  return keys.slice(0, -1).some((name) => /(?<!with[_-])node[_-]?groups?(_defaults)?$/.test(name));
}

/** `var.cluster_version` only passes a pin on. A conditional between two versions is a pin that we cannot place. */
function hidesVersion({ value }: Assignment): boolean {
  if (isAddonBuild(stringOf(value) ?? '')) return false;
  return [...withDescendants(value)].some((part) => part.kind === 'literal' && /\d[.-]\d/.test(String(part.value)));
}

function unreadable(assignment: Assignment): UserError {
  const problem = `Cannot read a cluster version from "${assignment.keys.at(-1) ?? ''}".`;
  const remedy = 'Write a plain string such as "1.33" or "1-33", or leave the file out with "version-files".';
  return new UserError(`${problem} ${remedy}`, assignment);
}

function strayMarkers({ path, markers, assignments }: SourceFile): UserError[] {
  const used = new Set(assignments.flatMap((assignment) => assignment.markers));
  const problem = "This comment marks no cluster version. Put it on the version's line, or on the line above.";
  return markers
    .filter((marker) => marksCluster(marker) && marker.marks !== undefined && !used.has(marker))
    .map(({ line }) => new UserError(problem, { file: path, line }));
}
