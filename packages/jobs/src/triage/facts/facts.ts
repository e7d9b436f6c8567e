import type { Block } from '#core/document';
import type { Log } from '#core/log';
import type { GitHub } from '#github/client';
import type { PullRequest } from '#github/pull-requests';
import type { Report } from '#terraform/plan/report';
import type { State } from '#terraform/states/state';
import type { Inputs } from '../spec.ts';
import type { CodeLookup } from './code.ts';
import type { RecentChanges } from './recent-changes.ts';

export type Options = Pick<
  Inputs,
  | 'states'
  | 'close'
  | 'label'
  | 'fallback-assignees'
  | 'runbook-url'
  | 'max-writes'
  | 'authors'
  | 'dry-run'
  | 'tool'
  | 'grace'
  | 'commands'
>;

/** With the facts below, all that triage needs: neither git nor a disk. */
export interface Triage {
  github: GitHub;
  log: Log;
  options: Options;
  /** Asked only for the issues that are written. */
  codeOf?: CodeLookup;
  /** The workflow run's address. */
  runUrl?: string;
}

export interface OwnedState extends State {
  owners: string[];
}

interface Reported {
  states: readonly OwnedState[];
  /** Only those made for the commit in question count. */
  reports: readonly Report[];
  /** A message for each file that should have been a report. */
  unreadable: readonly string[];
  /** By `canonicalId`, the states that the branch has changed since the code that was planned. */
  outdated?: ReadonlySet<string>;
  /** As far back as `grace` reaches. */
  recent?: RecentChanges;
}

export interface SweepFacts extends Reported {
  commit: string;
  /** When that commit was made. It tells a fresh plan of old code from a new sweep. */
  committedAt?: string;
  /**
   * Directories where a state that was not found is unknown, and not gone: a file that does not parse can hide a root,
   * and a root has workspaces that no config lists. `all` when the files are no guide to which states exist.
   */
  doubtful: ReadonlySet<string> | 'all';
  /** Whether the config rules a directory out, which leaves no doubt. */
  isExcluded?: (directory: string) => boolean;
}

export interface PullRequestFacts extends Reported {
  pullRequest: PullRequest;
  /** The head that this run was started for. */
  head: string;
  /** Whether its base is the branch whose drift gets issues. */
  tracked: boolean;
  /** If it changes nothing but versions, its empty plan shows that the base has no drift. */
  versionOnly: boolean;
  /** How to migrate across the major versions that it crosses. */
  hints: readonly Block[];
}
