import { typeOf } from '../../addresses/resources.ts';
import type { PlannedChange } from '../../plan/report.ts';
import { attachesPolicyTo } from '../../plan/same-names.ts';
import { byEitherAddress, type PlanViolation } from './guard-violation.ts';

/** What leaves the state and is created again, where either half lies in a call. */
export function createdAgain(
  changes: readonly PlannedChange[],
  isInCall: (address: string) => boolean,
): PlanViolation[] {
  return changes.flatMap((change) => {
    const others = change.createdAgainAs ?? [];
    const other = byEitherAddress(isInCall)(change) ? others[0] : others.find(isInCall);
    return other === undefined ? [] : pairViolation(change, other);
  });
}

function pairViolation({ address, action }: PlannedChange, other: string): PlanViolation {
  const remedy = other === address ? '' : ' Move it there with a moved block.';
  if (attachesPolicyTo(address)) {
    const effect = 'The policy is missing for a while, or for good if the detachment comes last.';
    const message = `The plan detaches the policy of ${address}, and attaches it again as ${other}. ${effect}${remedy}`;
    return { address, action, name: `reattach:${address}`, message };
  }
  const [verb, effect] =
    action === 'delete'
      ? ['deletes', 'Nothing orders the two, so the apply can stop half done.']
      : [`${action}s`, 'The name may still be taken, so the apply can stop half done.'];
  const message = `The plan ${verb} ${address}, and creates ${other} under the same name. ${effect}${remedy}`;
  return { address, action, name: `same-name:${address}`, message };
}

/** Whether an older release's report has what could be such a pair. It does not compare names. */
export function mayHidePairs(changes: readonly PlannedChange[]): boolean {
  const created = new Set(changes.filter(({ action }) => action === 'create').map(({ address }) => typeOf(address)));
  created.delete(undefined);
  return changes.some(
    ({ action, address, createdAgainAs }) =>
      (action === 'delete' || action === 'forget') && !createdAgainAs && created.has(typeOf(address)),
  );
}
