import type { Plan, ValueChange } from '../plan/plan-json.ts';
import { changedAttributes } from '../plan/values.ts';
import { plannedLeaves, type HandChange } from './hand-changes.ts';
import { leafKey } from './leaves.ts';

/** One thing that a plan would do. */
export interface Trace {
  address: string;
  attribute?: string;
}

/** All that a plan would do, down to each leaf. The keys hold values. */
export type Footprint = ReadonlyMap<string, Trace>;

/** An empty plan is undefined. */
export function footprintOf(plan: Plan | undefined): Footprint {
  const changes: [string, ValueChange][] = [
    ...(plan?.resource_changes ?? []).map(({ address, change }): [string, ValueChange] => [address, change]),
    ...Object.entries(plan?.output_changes ?? {}).map(([name, change]): [string, ValueChange] => [
      `output.${name}`,
      change,
    ]),
  ];
  const footprint = new Map<string, Trace>();
  for (const [address, change] of changes) {
    const actions = change.actions.filter((action) => action !== 'no-op' && action !== 'open');
    if (actions.length === 0) continue;
    // A replacement may become an update, and never the other way round.
    for (const action of actions.length > 1 ? ['replace', 'update'] : actions)
      footprint.set(`${address} ${action}`, { address });
    for (const attribute of changedAttributes(change))
      footprint.set(`${address} .${attribute}`, { address, attribute });
    for (const leaf of plannedLeaves(change))
      footprint.set(`${address} ${leafKey(leaf)}`, { address, attribute: String(leaf.path[0]) });
  }
  for (const { address } of plan?.action_invocations ?? []) footprint.set(`${address} invoke`, { address });
  return footprint;
}

export function gains(before: Footprint, after: Footprint): Trace[] {
  return [...after].flatMap(([key, trace]) => (before.has(key) ? [] : trace));
}

export function isSettled({ address, leaves }: HandChange, footprint: Footprint): boolean {
  return leaves.every((leaf) => !footprint.has(`${address} ${leafKey(leaf)}`));
}
