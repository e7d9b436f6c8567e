import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { PROJECT_ROOT } from '../tools.ts';

const ROOT = join(PROJECT_ROOT, 'examples/eks');

export const PRESET = 'renovate/eks.json5';

export const EKS_EXAMPLE: Record<string, string> = Object.fromEntries(
  readdirSync(ROOT, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .map((file) => [relative(ROOT, file), readFileSync(file, 'utf8')]),
);

export const pinsOf = (environment: string): string => `terraform/environments/${environment}.tfvars`;

/** The example's files for these environments, with their clusters on `version`. */
export function clustersOn(version: string, ...environments: string[]): Record<string, string> {
  return Object.fromEntries(
    environments.map(pinsOf).map((file) => [file, EKS_EXAMPLE[file]!.replace('"1.33"', `"${version}"`)]),
  );
}

/** The versions in the preset: the filters of review, staging and production, then the rule. */
export function versionsIn(preset: string | undefined): string {
  return (preset?.match(/\b1(\\\\)?\.\d\d/g) ?? []).join(' ').replaceAll('\\', '');
}
