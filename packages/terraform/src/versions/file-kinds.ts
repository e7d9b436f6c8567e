import path from 'node:path';

/** The files that Terraform, OpenTofu, Terragrunt or a version manager reads, by what can be pinned in them. */
export type TerraformFileKind = 'module' | 'variables' | 'terragrunt' | 'lock' | 'tool-version';

const KINDS: [RegExp, TerraformFileKind | undefined][] = [
  [/^\.terraform\.lock\.hcl$/, 'lock'],
  [/\.(tf|tofu)(\.json)?$/, 'module'],
  [/\.tfvars(\.json)?$/, 'variables'],
  // Other programs' HCL. Any other name can be a Terragrunt include.
  [/(\.(pkr|pkrvars|nomad|tflint)|^docker-bake)\.hcl$/, undefined],
  [/\.hcl(\.json)?$/, 'terragrunt'],
  [/^\.((terraform|opentofu|terragrunt)-version|tfswitchrc|tgswitchrc|tool-versions)$|^\.?mise\.toml$/, 'tool-version'],
];

export function terraformFileKind(file: string): TerraformFileKind | undefined {
  const name = path.posix.basename(file);
  return KINDS.find(([pattern]) => pattern.test(name))?.[1];
}

/** OpenTofu reads `x.tofu` in place of `x.tf`. */
export function fileHiddenBy(file: string): string | undefined {
  const hidden = file.replace(/\.tofu(\.json)?$/, '.tf$1');
  return hidden === file ? undefined : hidden;
}
