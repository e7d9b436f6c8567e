import { unique } from '#core/collections';
import type { PathMatcher } from '#core/globs';
import type { JobContext } from '#core/job';
import { isWithin } from '#core/paths';
import type { Repository } from '#github/repository';
import type { Compare, FolderResult } from '../build/comparer.ts';
import { readKustomization } from '../kustomization.ts';
import { splitExclusions } from '../paths.ts';
import type { Kustomizations, Skip } from '../select.ts';
import { identityOf, readApplications, type Source } from './applications.ts';
import { describeCheckout, type Checkout } from './checkout.ts';
import { classify } from './classify.ts';
import { appliedFiles, namedFiles, readExcludedFile, readManifestFile } from './manifest-files.ts';

/** A source and where it was met: as written in a file, or only in what an app of apps renders. */
type Found = Source & ({ file: string; renderedBy?: undefined } | { file?: undefined; renderedBy: string });

/** A source that uses kustomize. It has a `folder` if that was compared. */
export type KustomizeSource = Found & { folder?: string; caveat?: string };

export interface Findings {
  results: FolderResult[];
  skipped: Skip[];
  sources: KustomizeSource[];
}

interface FollowInputs {
  applications: readonly string[];
  repository: Repository | undefined;
  revisions: readonly string[];
}

export interface RepositoryFiles {
  files: readonly string[];
  kustomizations: Kustomizations;
  compare: Compare;
}

/** Compares what the named Applications deploy, then what the Applications among that deploy, and so on. */
export async function followApplications(
  inputs: FollowInputs,
  workspace: RepositoryFiles,
  context: JobContext,
): Promise<Findings> {
  const [wanted, isExcluded] = splitExclusions(inputs.applications, context);
  const walk = new Walk(context.git.root, workspace, isExcluded);
  let wave = walk.open(wanted.flatMap((item) => namedFiles(item, workspace.files, isExcluded, context)));
  const checkout = await describeCheckout(inputs, wave, context);
  while (wave.length > 0) wave = await walk.visit(wave, checkout);
  return walk.findings;
}

/** Reads each file and builds each folder once, which also ends any cycle. */
class Walk {
  readonly findings: Findings = { results: [], skipped: [], sources: [] };
  readonly #root: string;
  readonly #workspace: RepositoryFiles;
  readonly #isExcluded: PathMatcher;
  readonly #opened = new Set<string>();
  readonly #built = new Set<string>();
  readonly #written = new Set<string>();

  constructor(root: string, workspace: RepositoryFiles, isExcluded: PathMatcher) {
    this.#root = root;
    this.#workspace = workspace;
    this.#isExcluded = isExcluded;
  }

  open(files: readonly string[]): Found[] {
    return files.flatMap((file) => {
      if (this.#opened.has(file)) return [];
      this.#opened.add(file);
      const isExcluded = this.#isExcluded(file);
      const { sources, skipped } = (isExcluded ? readExcludedFile : readManifestFile)(this.#root, file);
      for (const source of sources) this.#written.add(exactly(source));
      if (isExcluded) return [];
      this.findings.skipped.push(...skipped);
      return sources.map((source) => ({ ...source, file }));
    });
  }

  /** Returns the sources that these lead to. */
  async visit(sources: readonly Found[], checkout: Checkout): Promise<Found[]> {
    const children = sources.flatMap((source) => this.#sort(source, checkout));
    const folders = unique(this.findings.sources.flatMap(({ folder }) => folder ?? []));
    const unbuilt = folders.filter((folder) => !this.#built.has(folder));
    for (const { result, withApplications } of await this.#workspace.compare(unbuilt)) {
      this.#built.add(result.path);
      this.findings.results.push(result);
      if (withApplications) children.push(...this.#rendered(result.path, withApplications));
    }
    return children;
  }

  #sort(source: Found, checkout: Checkout): Found[] {
    const skip = (reason: string): void => void this.findings.skipped.push({ name: source.application, reason });
    const classified = classify(source, checkout, this.#root);
    switch (classified.kind) {
      case 'kustomization':
        this.findings.sources.push({ ...source, folder: classified.folder, caveat: classified.caveat });
        return [];
      case 'manifests':
        skip(`${classified.folder} holds plain manifests. Any Applications among them were followed.`);
        return this.open(appliedFiles(this.#root, classified.folder, source, this.#workspace.files));
      case 'skipped':
        skip(classified.reason);
        if (classified.usesKustomize) this.findings.sources.push(source);
        return [];
    }
  }

  /** The children of a kustomized app of apps. One is traced to its file only if an edit there reaches it alone. */
  #rendered(folder: string, rendering: string): Found[] {
    const { sources, skipped } = readApplications(rendering, folder);
    const rendered = new Set(sources.map(exactly));
    const isUnpatched = (file: string): boolean => {
      const written = readManifestFile(this.#root, file).sources;
      return written.length > 0 && written.every((source) => rendered.has(exactly(source)));
    };
    const isBase = this.#workspace.kustomizations.get(folder) !== undefined;
    const files = (isBase ? [] : (readKustomization(this.#root, folder)?.includes ?? []))
      .flatMap((entry) => (entry && !entry.isFolder && isWithin(entry.path, folder) ? entry.path : []))
      .filter(isUnpatched);

    const traced = this.open(files);
    const untraced = sources.filter((source) => !this.#written.has(exactly(source)));
    this.findings.skipped.push(...skipped);
    return [...traced, ...untraced.map((source) => ({ ...source, renderedBy: folder }))];
  }
}

const exactly = (source: Source): string => identityOf(source) + source.version;
