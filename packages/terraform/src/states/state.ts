import type { Settings } from '#core/config';

/** A root module, or one workspace of it. */
export interface State {
  /** `path` or `path:workspace`. */
  id: string;
  /** Its directory, from the repository's root. The root itself is `.`. */
  path: string;
  workspace?: string;
  /** A Terragrunt unit is run through `terragrunt`. */
  terragrunt: boolean;
  /** What the config's rules say about it, with `{path}` and `{workspace}` filled in. */
  settings: Settings;
}

export interface AffectedState extends State {
  /** Sentences that lead from a changed file to this state. */
  reasons: string[];
  /** The changed files that it reads, or read before the change. */
  changedFiles: string[];
  /** The change removes it, so it cannot be planned. */
  deleted: boolean;
}
