import { isTerragruntFile, isUnitFile, isVarFile, loadedByRoot } from '#terraform/files/kinds';
import { stringOf, withDescendants } from '#terraform/hcl/syntax';
import { markerField, type Assignment, type SourceFile } from './assignments.ts';
import { overridingDefault, type PinSources } from './default-pins.ts';
import { namesOf, wordsOf, type ClusterEnvironment } from './environments.ts';
import type { Ownership } from './ownership.ts';
import { isAddonBuild } from './versions.ts';

/** One place, however many environments run it. */
export interface AddonPin extends Assignment, Ownership {
  /** As EKS names it. Empty if nothing near the pin says which add-on it is. */
  addon: string;
  /** With its leading `v`. */
  build: string;
}

/** What people call the common add-ons in their keys, as in `ebs_csi_version`, with the words run together. */
const SHORT_NAMES = Object.entries({
  kubeproxy: 'kube-proxy',
  coredns: 'coredns',
  vpccni: 'vpc-cni',
  ebscsi: 'aws-ebs-csi-driver',
  efscsi: 'aws-efs-csi-driver',
  s3csi: 'aws-mountpoint-s3-csi-driver',
  podidentity: 'eks-pod-identity-agent',
  guardduty: 'aws-guardduty-agent',
  cloudwatchobservability: 'amazon-cloudwatch-observability',
});

const FILLER = /^(addons?|versions?|cluster|locals|inputs|this)$/;

export function addonPinsIn(sources: PinSources): AddonPin[] {
  const pins = sources.files
    .flatMap((file) => file.assignments)
    .flatMap((assignment) => {
      const written = stringOf(assignment.value) ?? '';
      if (!isAddonBuild(written)) return [];
      const ownership = sources.ownershipOf(assignment);
      const addon = statedName(assignment) ?? nameFromKeys(assignment, ownership.environments);
      return [{ ...assignment, addon, build: written.replace(/^v?/, 'v'), ...ownership }];
    });
  return pins.flatMap((pin) => whereNotOverridden(pin, pins, sources));
}

function whereNotOverridden(pin: AddonPin, pins: readonly AddonPin[], sources: PinSources): AddonPin[] {
  const others = pins.filter(({ addon }) => addon === pin.addon);
  const overriding = pin.isDefault
    ? overridingDefault(pin, others, sources)
    : others.filter((other) => overrides(other, pin)).flatMap((other) => other.environments);
  const environments = pin.environments.filter((environment) => !overriding.includes(environment));
  if (environments.length === 0) return [];
  const spared = pin.environments.filter((environment) => overriding.includes(environment));
  const reason = spared.length > 0 ? `${pin.reason}, and it is overridden for ${namesOf(spared)}` : pin.reason;
  return [{ ...pin, environments, reason }];
}

/** A var file that is passed beats one that is always loaded, and a unit beats its includes. */
function overrides(one: AddonPin, other: AddonPin): boolean {
  if (one.isDefault) return false;
  // A file that is for all of them, such as example.tfvars, may never be passed.
  if (other.decidedBy !== 'code' || one.environments.length >= other.environments.length) return false;
  if (one.keys.join('\0') !== other.keys.join('\0')) return false;
  if (isVarFile(other.file)) return isVarFile(one.file) && !loadedByRoot(one.file) && loadedByRoot(other.file);
  return isUnitFile(one.file) && one.keys[0] === 'inputs' && isTerragruntFile(other.file) && !isUnitFile(other.file);
}

/** Builds inside a conditional or a call, where there is no telling which cluster gets which. */
export function computedPinsIn(files: readonly SourceFile[]): Assignment[] {
  return files
    .flatMap((file) => file.assignments)
    .filter(({ value }) => [...withDescendants(value)].slice(1).some((part) => isAddonBuild(stringOf(part) ?? '')));
}

function statedName(assignment: Assignment): string | undefined {
  const inFilter = assignment.markers.map(({ text }) => /"addonName"\s*:\s*"([\w-]+)"/.exec(text)?.[1]);
  return [assignment.siblings.get('addon_name'), ...inFilter, markerField(assignment, 'addon', 'packageName')].find(
    Boolean,
  );
}

function nameFromKeys(assignment: Assignment, environments: readonly ClusterEnvironment[]): string {
  const places = new Set(environments.flatMap(({ name }) => wordsOf(name)));
  const [name = ''] = [markerField(assignment, 'depName') ?? '', ...assignment.keys.toReversed()]
    .map((key) => wordsOf(key).filter((word) => !FILLER.test(word) && !places.has(word)))
    .filter((words) => words.length > 0)
    .map((words) => words.join('-'));
  return SHORT_NAMES.find(([short]) => name.replaceAll('-', '').includes(short))?.[1] ?? name;
}
