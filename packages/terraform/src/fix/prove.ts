import { unique } from '#core/collections';
import { someOf } from '#core/words';
import type { Plan } from '../plan/plan-json.ts';
import type { StateCode } from './code.ts';
import { footprintOf, gains, isSettled, type Trace } from './footprint.ts';
import type { Declined, Proposal } from './proposals.ts';
import { attempt, BY_HAND, Refusal } from './refusal.ts';

export const MOST_TRIALS = 12;

/** `plan` is undefined where it is empty. */
export type Trial = { plan: Plan | undefined } | { failure: string };

/** Edits, and the plan of exactly those. */
export interface Proof {
  kept: Proposal[];
  declined: Declined[];
  code: StateCode;
  plan: Plan | undefined;
}

/** Keeps the edits that take their own leaves out of the plan and put nothing in. It tries all at once, and then fewer. */
export async function prove(
  start: { plan: Plan; code: StateCode },
  proposals: readonly Proposal[],
  tryOut: (code: StateCode) => Promise<Trial>,
): Promise<Proof> {
  let proof: Proof = { ...start, kept: [], declined: [] };
  const decline = (batch: readonly Proposal[], why: string): void =>
    void proof.declined.push(...batch.map((change) => ({ change, why: `${why.replace(/\.$/, '')}. ${BY_HAND}` })));
  const batches = [proposals];
  for (let trials = 0, batch = batches.shift(); batch; batch = batches.shift()) {
    if (batch.length === 0) continue;
    if (trials++ >= MOST_TRIALS) {
      decline(batch, `its edit was not proven within ${MOST_TRIALS} plans`);
      continue;
    }
    const code = batch.reduce(withEdit, proof.code);
    const trial = await tryOut(code);
    const footprint = 'plan' in trial ? footprintOf(trial.plan) : undefined;
    const idle = footprint ? batch.filter((each) => !isSettled(each, footprint)) : [];
    const gained = footprint ? gains(footprintOf(proof.plan), footprint) : [];
    if (idle.length > 0) {
      decline(idle, 'the edit that was tried did not take it out of the plan');
      batches.unshift(batch.filter((each) => !idle.includes(each)));
    } else if ('plan' in trial && gained.length === 0)
      proof = { ...proof, code, plan: trial.plan, kept: [...proof.kept, ...batch] };
    else if (batch.length > 1) batches.unshift(...split(batch, gained));
    else decline(batch, 'failure' in trial ? `the plan fails with its edit: ${trial.failure}` : grows(gained));
  }
  return proof;
}

/** An edit that finds no place stays in the plan, and is declined for that. */
function withEdit(code: StateCode, { apply }: Proposal): StateCode {
  const result = attempt(() => apply(code));
  return result instanceof Refusal ? code : result;
}

/** Those that the gains point to go last. Where they point to none or to all, it is halved. */
function split(batch: readonly Proposal[], gained: readonly Trace[]): Proposal[][] {
  const tests = [
    (each: Proposal) =>
      gained.some(({ address, attribute }) => address === each.address && attribute === each.attribute),
    (each: Proposal) => gained.some(({ address }) => address === each.address),
    (each: Proposal) => batch.indexOf(each) >= batch.length / 2,
  ];
  const parts = tests.map((isSuspect) => [batch.filter((each) => !isSuspect(each)), batch.filter(isSuspect)]);
  return parts.find((both) => both.every(({ length }) => length > 0)) ?? [];
}

function grows(gained: readonly Trace[]): string {
  return `its edit would also change ${someOf(unique(gained.map(({ address }) => address)), 3)}`;
}
