import path from 'node:path';
import type { Codeowners, OwnerRule } from '#github/codeowners';

// CODEOWNERS speaks only of files. So ask about a Terraform file that no line can name, then about a file of no
// kind, and last about the usual main files. A line that leaves version files ownerless matches none of the first two.
const PROBES = ['\0.tf', '\0', 'main.tf', 'terragrunt.hcl'];

/** The line that gives a directory its owners, if any does. */
export function directoryRule(codeowners: Codeowners, directory: string): OwnerRule | undefined {
  return PROBES.map((name) => codeowners.ruleFor(path.posix.join(directory, name))).find((rule) => rule?.owners.length);
}

/** The owners of a state's directory, as CODEOWNERS spells them. Ownerless version files do not hide them. */
export function stateOwners(codeowners: Codeowners, directory: string): string[] {
  return directoryRule(codeowners, directory)?.owners ?? [];
}
