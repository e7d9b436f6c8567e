import { code, type Inline } from '#core/document';
import { someOf } from '#core/words';
import type { Finding } from '#terraform/plan/findings';
import type { PlannedChange } from '#terraform/plan/report';

export const FINDING_NAMES: Record<Finding, string> = {
  'empty-state': 'the state is empty',
  deleted: 'deleted outside Terraform',
  manual: 'changed outside Terraform',
  unapplied: 'merged, never applied',
  perpetual: 'returns after every apply',
  upgrade: 'caused by an update',
  harmless: 'harmless',
};

export const EMPTY_STATE = 'The state is empty: check the key and workspace first.';

export const HARMLESS = 'An output only changes between null and an empty collection. No resource differs by that.';

export const UPGRADE_ADVICE = "Read the update's release notes, and adapt the code until the plan is empty.";

const addressesOf = (changes: readonly PlannedChange[]): Inline =>
  code(someOf(changes.map(({ address }) => address.slice(0, 200))));

export function deletionWarning(changes: readonly PlannedChange[]): Inline {
  const what =
    changes.length === 1
      ? ' is gone. It was deleted outside Terraform; applying makes a new, empty one.'
      : ' are gone. Each was deleted outside Terraform; applying makes a new, empty one.';
  return [addressesOf(changes), what, ' If it held data, restore it from a backup first, and import what you restore.'];
}
