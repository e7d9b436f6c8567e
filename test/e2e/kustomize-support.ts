import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { PROJECT_ROOT, toolPath } from '#test/rig/tools';

export const kubectl = (version: string): string => `"${toolPath(`kubectl-${version}`, 'kubectl')}" kustomize`;
export const KUSTOMIZE = 'kustomize build';

/** The files under a folder of the project, by their paths from it. */
export function filesOf(folder: string): Record<string, string> {
  const root = join(PROJECT_ROOT, folder);
  const entries = readdirSync(root, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const files = entries.map((entry) => join(entry.parentPath, entry.name));
  return Object.fromEntries(files.map((file) => [relative(root, file), readFileSync(file, 'utf8')]));
}

/** Kustomizations on which real versions are known to agree, to differ and to crash. */
export const CASES = filesOf('test/e2e/fixtures/kustomize');
