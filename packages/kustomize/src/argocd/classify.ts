import path from 'node:path';
import { isOutside } from '#core/paths';
import { kustomizationFile } from '../kustomization.ts';
import { entryAt } from '../paths.ts';
import type { Source } from './applications.ts';
import { isCheckedOut, repositoryOf, type Checkout } from './checkout.ts';

export type Classified =
  /** With a `caveat`, Argo CD renders more than the folder does, so `same` does not prove the Application. */
  | { kind: 'kustomization'; folder: string; caveat?: string }
  | { kind: 'manifests'; folder: string }
  | { kind: 'skipped'; reason: string; usesKustomize: boolean };

/** What Argo CD would make of a source, as far as this checkout can tell. */
export function classify(source: Source, checkout: Checkout, root: string): Classified {
  const { tool, targetRevision } = source;
  const skipped = (reason: string, usesKustomize = tool === 'kustomize'): Classified => ({
    kind: 'skipped',
    reason,
    usesKustomize,
  });
  if (tool === 'helm') return skipped('Its source is a Helm chart.');
  if (tool === 'plugin') return skipped('Its source is rendered by a plugin.');
  if (!source.path) return skipped('Its source has no path.');
  const repository = repositoryOf(source.repoURL);
  if (repository !== checkout.repository) return skipped(`Its source is in another repository, ${repository}.`);

  const entry = entryAt(root, source.path);
  const folder = entry?.isFolder && !isOutside(entry.path) ? entry.path : undefined;
  const isKustomization = folder !== undefined && tool !== 'directory' && kustomizationFile(root, folder) !== undefined;
  if (!isCheckedOut(targetRevision, checkout)) {
    const reason = `It tracks ${targetRevision}, which is not checked out. If the checkout stands for it, add it to "revisions".`;
    return skipped(reason, isKustomization || tool === 'kustomize');
  }
  if (!folder) return skipped(`Its path, ${source.path}, is not a folder of this repository.`);
  if (isKustomization || tool === 'kustomize')
    return { kind: 'kustomization', folder, caveat: caveatOf(source, folder, root) };
  if (!tool && entryAt(root, folder, 'Chart.yaml')) return skipped('Its source is a Helm chart.');
  return { kind: 'manifests', folder };
}

function caveatOf({ application, overrides }: Source, folder: string, root: string): string | undefined {
  const files = ['.argocd-source.yaml', `.argocd-source-${application}.yaml`].map((name) =>
    path.posix.join(folder, name),
  );
  const causes = [...overrides.map((key) => `kustomize.${key}`), ...files.filter((file) => entryAt(root, file))];
  return causes.length > 0 ? `Argo CD also applies ${causes.join(', ')}, which the comparison leaves out.` : undefined;
}
