import { groupBy } from '#core/collections';
import { typeOf } from '../../addresses/resources.ts';
import type { PlannedChange } from '../../plan/report.ts';
import { attachesPolicyTo, mayClash } from '../../plan/same-names.ts';
import { byEitherAddress, type PlanViolation } from './guard-violation.ts';

/** What leaves the state and is created again, where either half lies in a call. */
export function createdAgain(
  changes: readonly PlannedChange[],
  isInCall: (address: string) => boolean,
): PlanViolation[] {
  const pairs = changes.flatMap((change) => {
    const other = otherHalf(change, change.createdAgainAs, isInCall);
    return other === undefined ? [] : pairViolation(change, other);
  });
  return [...pairs, ...hiddenPair(changes, isInCall)];
}

function pairViolation({ address, action }: PlannedChange, other: string): PlanViolation {
  const remedy = other === address ? '' : ' Move it there with a moved block.';
  if (attachesPolicyTo(address)) {
    const effect = 'The policy is missing for a while, or for good if the detachment comes last.';
    const message = `The plan detaches the policy of ${address}, and may attach it again as ${other}. ${effect}${remedy}`;
    return { address, action, name: `reattach:${address}`, message };
  }
  const [verb, effect] =
    action === 'delete'
      ? ['deletes', 'Nothing orders the two, so the apply can stop half done.']
      : [`${action}s`, 'The name may still be taken, so the apply can stop half done.'];
  const message = `The plan ${verb} ${address}, and creates ${other} under the same name. ${effect}${remedy}`;
  return { address, action, name: `same-name:${address}`, message };
}

/** An older release did not compare names, so any two of one type may be a pair. A new plan settles it for all. */
function hiddenPair(changes: readonly PlannedChange[], isInCall: (address: string) => boolean): PlanViolation[] {
  const created = groupBy(
    changes.filter(({ action }) => action === 'create').map(({ address }) => address),
    typeOf,
  );
  for (const change of changes) {
    const { address, action, createdAgainAs } = change;
    if (createdAgainAs || !/delete|forget/.test(action) || !mayClash(address, action === 'delete')) continue;
    const other = otherHalf(change, created.get(typeOf(address)), isInCall);
    if (other === undefined) continue;
    const message =
      `An older release wrote the report, so it cannot show whether ${other} is ${address} created again. ` +
      'Plan again with this release.';
    return [{ address: '', action: 'incomplete', message }];
  }
  return [];
}

function otherHalf(
  change: PlannedChange,
  others: readonly string[] | undefined,
  isInCall: (address: string) => boolean,
): string | undefined {
  return byEitherAddress(isInCall)(change) ? others?.[0] : others?.find(isInCall);
}
