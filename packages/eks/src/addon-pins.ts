import { stringOf, withDescendants } from '#terraform/hcl/syntax';
import { markerField, type Assignment, type SourceFile } from './assignments.ts';
import { environmentsAt, wordsOf, type ClusterEnvironment } from './environments.ts';
import { isAddonBuild } from './versions.ts';

export interface AddonPin extends Assignment {
  /** As EKS names it. Empty if nothing near the pin says which add-on it is. */
  addon: string;
  /** With its leading `v`. */
  build: string;
  /** Those that run it. */
  environments: ClusterEnvironment[];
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

export function addonPinsIn(files: readonly SourceFile[], all: readonly ClusterEnvironment[]): AddonPin[] {
  const pins = files
    .flatMap((file) => file.assignments)
    .flatMap((assignment) => {
      const written = stringOf(assignment.value) ?? '';
      if (!isAddonBuild(written)) return [];
      const environments = environmentsAt(assignment, all);
      const addon = statedName(assignment) ?? nameFromKeys(assignment, environments);
      return [{ ...assignment, addon, build: written.replace(/^v?/, 'v'), environments }];
    });
  return pins.flatMap((pin) => (pin.isDefault ? whereNotOverridden(pin, pins) : pin));
}

function whereNotOverridden(variable: AddonPin, pins: readonly AddonPin[]): AddonPin[] {
  const overriding = pins
    .filter(
      ({ isDefault, addon, keys }) => !isDefault && addon === variable.addon && keys.includes(variable.keys[0] ?? ''),
    )
    .flatMap((pin) => pin.environments);
  const environments = variable.environments.filter((environment) => !overriding.includes(environment));
  return environments.length > 0 ? [{ ...variable, environments }] : [];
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
