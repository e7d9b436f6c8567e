import { posix } from 'node:path';
import { UserError } from '#core/errors';
import { attributeOf, blocksOf, stringOf, withDescendants } from '#terraform/hcl/syntax';
import { isWithin, parentOf } from '#terraform/modules/file-index';
import type { Assignment, Marker, SourceFile } from './assignments.ts';
import type { Sources } from './sources.ts';
import { isAddonBuild, parseMinor, type Minor } from './versions.ts';

export interface ClusterPin extends Assignment {
  minor: Minor;
}

const CLUSTER_MARKER = /renovate\s*:\s*eks(?![\w/-])|\b(depName|packageName)=(amazon-eks|aws\/eks-distro)(?![\w/-])/;

/** The pins of these files, and what looks like one but cannot be read. */
export function clusterPinsIn(
  files: readonly SourceFile[],
  keys: readonly string[],
): { pins: ClusterPin[]; errors: UserError[] } {
  const pins: ClusterPin[] = [];
  const errors = files.flatMap(strayMarkers);
  for (const assignment of files.flatMap((file) => file.assignments)) {
    const isMarked = assignment.markers.some(marksCluster);
    if (!isMarked && !keys.some((key) => isUnderKey(assignment, key))) continue;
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
  return minor === undefined ? undefined : { ...assignment, minor };
}

function marksCluster(marker: Marker): boolean {
  return CLUSTER_MARKER.test(marker.text);
}

/** As in `staging = { size = 3, version = "1.33" } # renovate:eks`. */
function sharesLineWithPin({ source, siblings }: Assignment): boolean {
  return !/1[.-]\d/.test(source) && [...siblings.values()].some((text) => parseMinor(text) !== undefined);
}

/** The key holds the version itself, or a map of them by environment. A node group's version is not the cluster's. */
function isUnderKey({ keys }: Assignment, key: string): boolean {
  if (keys.slice(1, -1).some((name) => /node_?groups?$/.test(name))) return false;
  return [keys, keys.slice(0, -1)].some((path) => `.${path.join('.')}`.endsWith(`.${key}`));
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

/** Leaves out each variable's default that no cluster runs, since it is always given another value. */
export function withoutUnusedDefaults(pins: readonly ClusterPin[], sources: Sources): ClusterPin[] {
  const passed = new Set(sources.parsed.flatMap(moduleArguments));
  const defaults = pins.filter((pin) => pin.isDefault);
  const values = pins.filter((pin) => /\.(tfvars|hcl)(\.json)?$/.test(pin.file));
  const isBelow = (value: ClusterPin, variable: ClusterPin): boolean => isWithin(value.file, parentOf(variable.file));

  function isOverridden(variable: ClusterPin): boolean {
    const [name = ''] = variable.keys;
    if (passed.has(`${parentOf(variable.file)}\0${name}`)) return true;
    // A var file that is below no variable's folder, as in `../vars`, may be for any of them.
    const overrides = values.filter(
      (value) =>
        value.keys.includes(name) && (isBelow(value, variable) || !defaults.some((any) => isBelow(value, any))),
    );
    return overrides.length > 0 && !someVarFileLacks(overrides, sources.paths);
  }
  return pins.filter((pin) => !pin.isDefault || !isOverridden(pin));
}

function moduleArguments({ path, body }: SourceFile): string[] {
  return blocksOf(body, 'module').flatMap((call) => {
    const directory = posix.join(parentOf(path), stringOf(attributeOf(call, 'source')) ?? '\0', '.');
    return call.attributes.map(({ name }) => `${directory}\0${name}`);
  });
}

const NOT_AN_ENVIRONMENT = /(\.auto|(^|\/)(terraform|common|shared|globals?|defaults?|backend|secrets?|tags))\.tfvars/;

/** If `staging.tfvars` gives a version and `production.tfvars` beside it does not, production runs the default. */
function someVarFileLacks(overrides: readonly ClusterPin[], paths: readonly string[]): boolean {
  const giving = new Set(overrides.map(({ file }) => file));
  const folders = new Set([...giving].filter((file) => !NOT_AN_ENVIRONMENT.test(file)).map(parentOf));
  return paths.some(
    (path) =>
      path.includes('.tfvars') && folders.has(parentOf(path)) && !giving.has(path) && !NOT_AN_ENVIRONMENT.test(path),
  );
}
