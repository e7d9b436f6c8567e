import type { Tool } from '../run/tool.ts';

export const LOCK_FILE = '.terraform.lock.hcl';

const PINNING_FILE = /(^|\/)\.(terraform\.lock\.hcl|(terraform|opentofu|terragrunt)-version|tool-versions)$/;
const ALWAYS_LOADED =
  /(^|\/)(\.terraform\.lock\.hcl|terraform\.(tfstate|tfvars(\.json)?)|terragrunt(\.values|\.autoinclude)?\.hcl(\.json)?)$|\.auto\.tfvars(\.json)?$/;

/** Whether Terraform or OpenTofu loads the file as part of its directory's module. Both skip hidden files. */
export function isModuleFile(path: string): boolean {
  return /\.(tf|tofu)(\.json)?$/.test(path) && path[path.lastIndexOf('/') + 1] !== '.';
}

/** Whether the file configures a Terragrunt unit. */
export function isUnitFile(path: string): boolean {
  return /(^|\/)terragrunt\.hcl(\.json)?$/.test(path);
}

/** Whether a unit could include the file. */
export function isTerragruntFile(path: string): boolean {
  return /\.hcl(\.json)?$/.test(path) && !path.endsWith(LOCK_FILE);
}

export function isTestFile(path: string): boolean {
  return /\.(tf|tofu)test\.(hcl|json)$/.test(path);
}

/** Whether the file is loaded, without being named, when its directory is the one that is planned. */
export function loadedByRoot(path: string): boolean {
  return isModuleFile(path) || ALWAYS_LOADED.test(path);
}

/** Whether the file defines a module or a unit, or pins its versions, as opposed to data that one may read. */
export function isCodeFile(path: string): boolean {
  return isModuleFile(path) || isUnitFile(path) || PINNING_FILE.test(path);
}

export function isOverrideFile(path: string): boolean {
  return /(^|[/_])override\.(tf|tofu)(\.json)?$/.test(path);
}

/** The files that a tool loads, in its order: overrides last. To OpenTofu, `a.tofu` hides `a.tf`. */
export function loadedBy(tool: Tool, paths: readonly string[]): string[] {
  const isLoaded = (path: string): boolean => {
    const twin = path.replace(/\.tf(?=(\.json)?$)/, '.tofu');
    return twin === path ? tool === 'tofu' : tool === 'terraform' || !paths.includes(twin);
  };
  const loaded = paths.filter(isModuleFile).filter(isLoaded).sort();
  return [...loaded.filter((path) => !isOverrideFile(path)), ...loaded.filter(isOverrideFile)];
}

/** Only these are paths to Terraform: `modules/a` would be a registry address. */
export function isLocalSource(source: string): boolean {
  return /^\.\.?([/\\]|$)/.test(source);
}
