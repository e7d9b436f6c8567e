import { createHash } from 'node:crypto';
import * as v from 'valibot';
import { shortened } from '#core/words';
import type { Issue } from '#github/issues';
import type { MarkerFormat } from '#github/markers';
import { FINDINGS } from '#terraform/plan/findings';
import { causeSchema } from '#terraform/plan/report';
import { canonicalId } from '#terraform/states/ids';

const timestamp = v.pipe(v.string(), v.isoTimestamp());

const holdSchema = v.object({
  number: v.number(),
  title: v.string(),
  /** Equal for the same update closed over the same drift. */
  update: v.string(),
  /** It waits open, since closing would lose the update or only have it opened anew. */
  open: v.optional(v.literal(true)),
});

const recordSchema = v.object({
  kind: v.picklist(['drift', 'failure', 'outage', 'dashboard']),
  /** A state's id, or what the failures of an outage have in common. */
  key: v.string(),
  status: v.picklist(['active', 'resolved', 'duplicate']),
  fingerprint: v.string(),
  cause: v.optional(causeSchema),
  /** The main one. A later release may know more of them. */
  finding: v.fallback(v.optional(v.picklist(FINDINGS)), undefined),
  /** A hash of what its advice rests on. */
  advice: v.optional(v.string()),
  /** A hash of the values that it shows, if it shows any. */
  values: v.optional(v.string()),
  /** On the dashboard: by the time of a sweep, hashes of the states whose drift has been new in each sweep since. */
  newSince: v.optional(v.record(timestamp, v.string())),
  /** When the plan was made that last changed this issue. */
  evidence: timestamp,
  /** On the dashboard: when the commit that it shows was made. */
  committedAt: v.optional(timestamp),
  /** When the trouble was first seen. */
  since: timestamp,
  owners: v.array(v.string()),
  /** The teams that have been assigned or mentioned by a token that can notify them. */
  notified: v.optional(v.array(v.string())),
  /** The pull requests that wait for it. */
  held: v.array(holdSchema),
  /** The `update` of each that has been brought back. */
  released: v.array(v.string()),
  /** Why it is no longer active. */
  ending: v.optional(v.string()),
});

/** What an issue's hidden marker stores. It is all the memory that triage has. */
export type IssueRecord = v.InferOutput<typeof recordSchema>;
export type HeldUpdate = v.InferOutput<typeof holdSchema>;
export type Kind = IssueRecord['kind'];

/** What an issue is about. Each subject has one issue, for good. */
export type IssueSubject = Pick<IssueRecord, 'kind' | 'key'>;

/** Equal for one subject, under either id of a default workspace. */
export const subjectKey = ({ kind, key }: IssueSubject): string => `${kind} ${canonicalId(key)}`;

/** Whether its key is a state's id. */
export const isOfState = ({ kind }: IssueSubject): boolean => kind === 'drift' || kind === 'failure';

export interface TrackedIssue extends Omit<Issue, 'body'> {
  record: IssueRecord;
  /** The Markdown without the marker. */
  text: string;
}

export const ISSUE_MARKER: MarkerFormat<IssueRecord> = {
  name: 'issue',
  version: 1,
  schema: recordSchema,
  anyLine: true,
};

/** The logins that we have assigned once. They may since have taken themselves off. */
export const COMMENT_MARKER: MarkerFormat<{ assigned: string[] }> = {
  name: 'triage',
  version: 1,
  schema: v.object({ assigned: v.array(v.string()) }),
};

export const DASHBOARD: IssueSubject = { kind: 'dashboard', key: '' };

// These keep the marker and the list of updates well inside GitHub's limit for a body.
export const MAX_HELD = 40;
export const MAX_RELEASED = 100;

export function digest(...texts: string[]): string {
  return createHash('sha256').update(JSON.stringify(texts)).digest('hex').slice(0, 16);
}

/**
 * A bot knows an update by its title, in any case. One that stays open also keeps its number, which tells it from the
 * next of that title: a group's names no version.
 */
export function holdFor(
  { number, title }: { number: number; title: string },
  fingerprint: string,
  open = false,
): HeldUpdate {
  return {
    number,
    title: shortened(title, 80),
    update: digest(title.toLowerCase(), fingerprint, ...(open ? [String(number)] : [])),
    ...(open && { open }),
  };
}

/** The titles also tell when the drift has changed in between, unless they were cut. */
export function isSameUpdate(one: HeldUpdate, other: HeldUpdate): boolean {
  return (
    one.update === other.update || (one.title.toLowerCase() === other.title.toLowerCase() && !one.title.endsWith('…'))
  );
}

export const isBefore = (one: string, other: string): boolean => Date.parse(one) < Date.parse(other);
export const dateOf = (time: string): string => new Date(time).toISOString().slice(0, 10);
