import { createHash } from 'node:crypto';
import * as v from 'valibot';
import { TOOLS } from '#core/tools';

export const REPORT_FORMAT = 1;

/** In place of a digest that could not be made. Leaving it out would pass for a report from before there were any. */
export const UNKNOWN_INPUTS = 'unknown';

export const ACTIONS = ['create', 'update', 'delete', 'replace', 'read', 'move', 'import', 'forget', 'invoke'] as const;
export const causeSchema = v.picklist(['manual', 'unapplied', 'perpetual', 'upgrade']);
const verdictSchema = v.picklist(['no-changes', 'changes', 'incomplete', 'error']);

/** In place of a value that is never shown. */
export const SENSITIVE = '(sensitive)';

/** One difference, as text. A side is absent where it lacks the key or the item. */
const shownValueSchema = v.object({
  /** Such as `tags.Name`. Empty for the whole of an output. */
  path: v.string(),
  /** What is there now. */
  before: v.optional(v.string()),
  /** What an apply would make it. */
  after: v.optional(v.string()),
  /** In a change that is `partlyUnapplied`, it comes from the code. */
  unapplied: v.optional(v.literal(true)),
});

const changeSchema = v.object({
  address: v.string(),
  action: v.picklist(ACTIONS),
  /** Top-level names only: deeper keys can be values. */
  attributes: v.array(v.string()),
  cause: v.optional(causeSchema),
  /** The attributes that force a replacement. */
  replacedBy: v.optional(v.array(v.string())),
  previousAddress: v.optional(v.string()),
  /** The state has it and the cloud does not, so an apply makes a new one. */
  deletedOutside: v.optional(v.literal(true)),
  /** It is there only because these resources were changed by hand. They need not be among the changes. */
  follows: v.optional(v.array(v.string())),
  /** Only with `follows`: all that it changes is unknown until then. */
  onlyWaits: v.optional(v.literal(true)),
  /** Its cause is `manual`, and the code has changed it too. */
  partlyUnapplied: v.optional(v.literal(true)),
  /** An output in which only nulls and empty collections change places. It has no cause. */
  harmless: v.optional(v.literal(true)),
  /** The attributes that differ only in nested keys that `ignoreDrift` names. */
  ignoredAttributes: v.optional(v.array(v.string())),
  /** Of an update: what differs in more than null and empty, as `BLOCK.NAME`. Older releases do not write it. */
  changedPaths: v.optional(v.array(v.string())),
  /** With `changedPaths`: the top-level blocks that the resource has after the update. */
  blocks: v.optional(v.array(v.string())),
  /** Of what leaves the state: where the plan creates the same again. Older releases do not write it. */
  createdAgainAs: v.optional(v.array(v.string())),
  /** An output that had a value and is null after the apply. */
  turnsNull: v.optional(v.literal(true)),
  /** Only with `showValues`. */
  values: v.optional(v.array(shownValueSchema)),
  /** How many more there was no room for. */
  moreValues: v.optional(v.number()),
});

const errorSchema = v.object({
  phase: v.string(),
  summary: v.string(),
  file: v.optional(v.string()),
  line: v.optional(v.number()),
  /** The log of the workflow's plan job has the full text. */
  logged: v.optional(v.literal(true)),
});

const resultSchema = v.object({
  commit: v.string(),
  verdict: verdictSchema,
  changes: v.array(changeSchema),
  fingerprint: v.string(),
  /** Only with `changes`: the plan also leaves resources out, so there may be more. */
  partial: v.optional(v.literal(true)),
  /** Only with `changes`: the state holds no resource, and the plan creates some. */
  emptyState: v.optional(v.literal(true)),
  error: v.optional(errorSchema),
});

/** The one format that passes between jobs. It holds addresses, actions and attribute names, and no value unless asked. */
export const reportSchema = v.object({
  format: v.literal(REPORT_FORMAT),
  state: v.pipe(v.string(), v.nonEmpty()),
  plannedAt: v.pipe(v.string(), v.isoTimestamp()),
  /** The program that planned. Like its version, it is absent when the plan did not get that far. */
  tool: v.optional(v.picklist(TOOLS)),
  toolVersion: v.optional(v.string()),
  terragruntVersion: v.optional(v.string()),
  /** The unit's `exclude` block keeps it out of `terragrunt run --all plan`. */
  excluded: v.optional(v.literal(true)),
  /** The digest of the tracked files and the rules that the state was planned with. Absent outside a checkout of `commit`. */
  inputs: v.optional(v.string()),
  /** Those of its files that differed from the checked-out commit. */
  edited: v.optional(v.array(v.string())),
  /** It had the base branch's sign-in and `env`, which are not those of the checkout. `inputs` has the base's. */
  baseSetup: v.optional(v.literal(true)),
  /** What the backend lists, but for a `default` that holds no state. Absent when it was not asked, or did not say. */
  workspaces: v.optional(v.array(v.string())),
  /** Directories of the repository that init loaded as modules, and that `inputs` does not cover. */
  missedModules: v.optional(v.array(v.string())),
  ...resultSchema.entries,
  /** Providers that no lock file pins, as `ADDRESS VERSION`. An apply may get other versions than the plan did. */
  unlocked: v.optional(v.array(v.string())),
  base: v.optional(resultSchema),
});

export type Report = v.InferOutput<typeof reportSchema>;
export type PlanResult = v.InferOutput<typeof resultSchema>;
export type PlanError = v.InferOutput<typeof errorSchema>;
export type PlannedChange = v.InferOutput<typeof changeSchema>;
export type ShownValue = v.InferOutput<typeof shownValueSchema>;
export type Verdict = v.InferOutput<typeof verdictSchema>;
export type Cause = NonNullable<PlannedChange['cause']>;

/** Equal for the same addresses, actions and attribute names, in any order. Issues store it, so it must not change. */
export function fingerprintOf(changes: readonly PlannedChange[]): string {
  const lines = changes.map(({ address, action, attributes }) =>
    JSON.stringify([address, action, attributes.toSorted()]),
  );
  return createHash('sha256').update(lines.sort().join('\n')).digest('hex').slice(0, 32);
}

export const isDestructive = ({ action }: PlannedChange): boolean => action === 'delete' || action === 'replace';

/** A sweep does not plan an excluded unit. Its report says so, and proves nothing. */
export const isPassedOver = ({ excluded, verdict }: Report): boolean => excluded === true && verdict === 'incomplete';
