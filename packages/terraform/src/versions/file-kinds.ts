import path from 'node:path';
import { VERSION_FILES } from './tool-pins.ts';

/** The files that Terraform, OpenTofu, Terragrunt or a version manager reads, by what can be pinned in them. */
export type TerraformFileKind = 'module' | 'variables' | 'terragrunt' | 'lock' | 'tool-version';

const KINDS: [RegExp, TerraformFileKind | undefined][] = [
  [/^\.terraform\.lock\.hcl$/, 'lock'],
  [/\.(tf|tofu)(\.json)?$/, 'module'],
  [/\.(tfvars(\.json)?|tfbackend)$/, 'variables'],
  // Other programs' HCL. Any other name can be a Terragrunt include.
  [/(\.(pkr|pkrvars|nomad|tflint)|^docker-bake)\.hcl$/, undefined],
  [/\.hcl(\.json)?$/, 'terragrunt'],
];

export function terraformFileKind(file: string): TerraformFileKind | undefined {
  if (VERSION_FILES.some((name) => `/${file}`.endsWith(`/${name}`))) return 'tool-version';
  const name = path.posix.basename(file);
  return KINDS.find(([pattern]) => pattern.test(name))?.[1];
}

/** OpenTofu reads `x.tofu` in place of `x.tf`. */
export function fileHiddenBy(file: string): string | undefined {
  const hidden = file.replace(/\.tofu(\.json)?$/, '.tf$1');
  return hidden === file ? undefined : hidden;
}
