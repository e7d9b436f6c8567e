import * as v from 'valibot';
import { handling, UserError } from '#core/errors';
import { treeAt } from '#core/history';
import type { JobContext } from '#core/job';
import type { GitHub } from '#github/client';
import { RateLimitError } from '#github/errors';
import { runUrlOf } from '#github/links';
import { markerReader, withMarker, type MarkerFormat } from '#github/markers';
import { branchTip } from '#github/merge-settings';
import { readPullRequest } from '#github/pull-requests';
import type { Report } from '#terraform/plan/report';
import { canonicalId } from '#terraform/states/ids';
import { withdrawApprovals } from '../../gate/effects/approval.ts';
import { LANDING_BRANCHES } from '../../pull-request/rollouts.ts';
import { batchesOf } from '../decide/batches.ts';
import { idOf, shortDigest, type Prepared, type Waiting } from '../outcomes.ts';
import { judge, type Evidence } from '../prove/judge.ts';
import type { Inputs } from '../spec.ts';
import { completeRecord, recordOf } from './landing-record.ts';
import { mergeProven, type Merging } from './merge.ts';
import { dropBranch, propose, sweepBranches, withdraw } from './own-pull-requests.ts';

const REBUILDS = 2;
// An App's token lasts an hour, and the issues have yet to be written.
const TIME_TO_LAND = 40 * 60_000;
// GitHub advises one merge a minute, and checks that are not required take a moment to show.
const [MERGE_INTERVAL, CHECKS_START] = [60_000, 10_000];

/** Each of `groups` is a `stampOf`. */
const LANDING: MarkerFormat<{ head: string; groups: string[] }> = {
  name: 'rollout',
  version: 1,
  schema: v.object({ head: v.string(), groups: v.array(v.string()) }),
  anyLine: true,
};

interface Opened {
  number: number;
  head: string;
  branch: string;
}

interface Batch {
  groups: Prepared[];
  opened?: Opened;
}

export interface Landed {
  merged: Prepared[];
  /** By `idOf`, for the groups that have a pull request or could not get one. */
  whyNot: Map<string, Pick<Waiting, 'why' | 'number'>>;
  /** What a person must mend. */
  problems: string[];
}

export interface Landing {
  github: GitHub;
  /** GitHub as the account of `approve-token`. */
  machine: GitHub | undefined;
  /** The default branch, and the commit of it on which the groups are proven. */
  base: { branch: string; commit: string };
  /** The `idOf` each group that the config and the waves allow, with the default branch at this commit. */
  dueAt: (tip: string) => Promise<Set<string>>;
  evidence: Evidence;
  /** The latest of the evidence, by `canonicalId`. */
  reports: ReadonlyMap<string, Report>;
  inputs: Inputs;
  context: JobContext;
}

interface Progress {
  /** The branches that were there already, whose names a new one must avoid. */
  taken: string[];
  /** For other checks. */
  wait: number;
  nextMerge: number;
}

/** Lands proven groups, one pull request after another. It finishes those of earlier runs first, and closes the rest. */
export async function landAll(proven: readonly Prepared[], landing: Landing): Promise<Landed> {
  const { clock, log } = landing.context;
  const { batches, taken } = await adoptOrClose(proven, landing);
  const landed: Landed = { merged: [], whyNot: new Map(), problems: [] };
  const progress = { taken, wait: landing.inputs.wait, nextMerge: 0 };
  const deadline = clock.now() + Math.max(TIME_TO_LAND, landing.inputs.wait);
  for (const batch of batches) {
    // The rest get their pull requests all the same, so that their checks have ended by the next run.
    progress.wait = Math.min(progress.wait, Math.max(0, deadline - clock.now()));
    const merging = await landBatch(batch, progress, landing).catch(
      handling(UserError, (error): Merging => {
        if (error instanceof RateLimitError) throw error;
        return { result: 'refused', reason: error.message };
      }),
    );
    const { groups, opened } = batch;
    if (merging.result === 'merged') {
      log.info(`Merged #${opened?.number}.`);
      landed.merged.push(...groups);
      progress.nextMerge = clock.now() + MERGE_INTERVAL;
      if (opened) await dropBranch(landing.github, opened);
      continue;
    }
    if (opened && merging.result !== 'queued') await disapprove(opened, landing);
    // The others' checks are as slow, so they run side by side until the next run.
    if (merging.result === 'pending') progress.wait = 0;
    if (merging.result === 'refused')
      landed.problems.push(opened ? `#${opened.number}: ${merging.reason}` : merging.reason);
    for (const group of groups) landed.whyNot.set(idOf(group), { why: merging.reason, number: opened?.number });
  }
  return landed;
}

/** A pull request is ours to finish while its head is our commit, and all that it holds is still proven. */
async function adoptOrClose(
  proven: readonly Prepared[],
  landing: Landing,
): Promise<{ batches: Batch[]; taken: string[] }> {
  const { github, base, context } = landing;
  const { pulls, branches } = await sweepBranches(github, LANDING_BRANCHES, base, context.git);
  const unclaimed = new Map(proven.map((group) => [stampOf(group, landing), group]));
  const adopted: Batch[] = [];
  for (const { post: pull, data } of await markerReader(github, LANDING)(pulls)) {
    const opened = { number: pull.number, head: pull.head.commit, branch: pull.head.branch };
    const groups = data.groups.flatMap((stamp) => unclaimed.get(stamp) ?? []);
    if (opened.head === data.head && groups.length === data.groups.length) {
      for (const stamp of data.groups) unclaimed.delete(stamp);
      adopted.push({ groups, opened });
    } else await close(opened, landing);
  }
  return {
    batches: [...adopted, ...batchesOf([...unclaimed.values()]).map((groups) => ({ groups }))],
    taken: branches,
  };
}

/** Keeps `batch` in step with the pull request that stands for it. */
async function landBatch(batch: Batch, { taken, wait, nextMerge }: Progress, landing: Landing): Promise<Merging> {
  const { github, dueAt, inputs, context } = landing;
  const { clock } = context;
  const isDueAt = async (tip: string): Promise<boolean> => {
    const due = await dueAt(tip);
    return batch.groups.every((group) => due.has(idOf(group)));
  };
  for (let rebuilds = 0; ; rebuilds++) {
    const pause = batch.opened ? 0 : Math.min(CHECKS_START, inputs.wait);
    batch.opened ??= await open(batch, taken, landing);
    const { opened, groups } = batch;
    if (!opened) return { result: 'outdated', reason: 'It is left for the next run.' };
    const reports = reportsOf(groups, landing);
    await completeRecord(github, opened.number, groups, reports);
    await clock.sleep(Math.max(pause, nextMerge - clock.now()));
    const merging = await mergeProven(landing, { ...opened, reports, isDueAt }, { ...inputs, wait }, context);
    if (merging.result !== 'outdated') return merging;
    await close(opened, landing);
    batch.opened = undefined;
    if (rebuilds === REBUILDS) return merging;
  }
}

/** With those of its groups that are due and proven on the base as it is now. */
async function open(batch: Batch, taken: readonly string[], landing: Landing): Promise<Opened | undefined> {
  const { github, base, dueAt, evidence, context } = landing;
  const { git, clock, env } = context;
  const tip = await treeAt(git, await branchTip(github, base.branch));
  if (tip.commit !== base.commit) {
    const due = await dueAt(tip.commit);
    const still = batch.groups.filter((group) => due.has(idOf(group)));
    batch.groups = (await judge(still, tip, evidence, { git, now: clock.now() })).proven;
  }
  const [first, ...others] = batch.groups;
  if (!first) return undefined;

  const stamps = batch.groups.map((group) => stampOf(group, landing));
  const branch = LANDING_BRANCHES + shortDigest([tip.commit, stamps, taken]);
  const run = runUrlOf(github, env);
  const body = recordOf(batch.groups, reportsOf(batch.groups, landing), run);
  const pull = await propose(github, {
    base: { ...base, commit: tip.commit },
    branch,
    groups: [first, ...others],
    bodyFor: (head) => withMarker(LANDING, { head, groups: stamps }, body),
  });
  return pull && { ...pull, branch };
}

async function close(opened: Opened, landing: Landing): Promise<void> {
  await disapprove(opened, landing);
  await withdraw(landing.github, opened);
}

/** An approval outlives pushes and reopening, so one that is left would let anyone merge anything. */
async function disapprove({ number, head }: Opened, { github, machine }: Landing): Promise<void> {
  if (!machine) return;
  const pullRequest = await readPullRequest(github, number);
  if (pullRequest.state === 'open')
    await withdrawApprovals({ github, pullRequest, base: pullRequest.base.commit, head }, machine);
}

/** The same while a group has the same edits, and its states were planned with the same inputs. */
function stampOf(group: Prepared, landing: Landing): string {
  return shortDigest([idOf(group), group.files, reportsOf([group], landing).map(({ inputs }) => inputs)]);
}

function reportsOf(groups: readonly Prepared[], { reports }: Landing): Report[] {
  return groups.flatMap(({ states }) => states.flatMap((id) => reports.get(canonicalId(id)) ?? []));
}
