import { by, groupBy, unique } from '#core/collections';
import { withoutInstanceKeys } from '../addresses/resources.ts';
import type { Plan, ResourceChange, ValueChange } from './plan-json.ts';
import type { Cause, PlannedChange } from './report.ts';
import { configuredResources } from './resources.ts';
import { changedAttributes, holdsUnknownFromNothing, isUnknownFromNothing, reallyDiffer } from './values.ts';

type Action = PlannedChange['action'];

/** Everything that an apply would do, without a value, in the order of the addresses. */
export function changesOf(plan: Plan): PlannedChange[] {
  const invocations = unique(plan.action_invocations.map(({ address }) => address)).map((address): PlannedChange => ({
    address,
    action: 'invoke',
    attributes: [],
    cause: 'unapplied',
  }));
  return [...resourceChanges(plan), ...outputChanges(plan), ...invocations].sort(by(({ address }) => address));
}

function resourceChanges(plan: Plan): PlannedChange[] {
  const configured = configuredResources(plan);
  const drifted = new Set(
    plan.resource_drift.filter(({ change }) => reallyDiffer(change.before, change.after)).map(({ address }) => address),
  );
  const causeOf = ({ address, change }: ResourceChange): Cause => {
    if (drifted.has(address)) return 'manual';
    const expressions = configured.get(withoutInstanceKeys(address));
    return existed(change) && holdsUnknownFromNothing(expressions, change.after_unknown) ? 'perpetual' : 'unapplied';
  };

  return plan.resource_changes.flatMap((resource) => {
    const { address, change, previous_address: previousAddress } = resource;
    const action = resourceAction(resource);
    if (!action) return [];
    const replacedBy = unique(change.replace_paths.map(([name]) => name).filter((name) => typeof name === 'string'));
    return {
      address,
      action,
      attributes: action === 'update' || action === 'replace' ? changedAttributes(change) : [],
      cause: causeOf(resource),
      ...(replacedBy.length > 0 && { replacedBy: replacedBy.sort() }),
      ...(previousAddress !== undefined && { previousAddress }),
    };
  });
}

function resourceAction({
  change,
  previous_address: previous,
  action_reason: reason,
}: ResourceChange): Action | undefined {
  const action = actionOf(change);
  // A data source inside a `check` block is read again in every plan.
  if (action === 'read' && reason === 'read_because_check_nested') return undefined;
  if (action) return action;
  if (change.importing) return 'import';
  return previous === undefined ? undefined : 'move';
}

function outputChanges(plan: Plan): PlannedChange[] {
  return Object.entries(plan.output_changes).flatMap(([name, change]) => {
    const action = actionOf(change);
    if (!action) return [];
    const expression = plan.configuration?.root_module?.outputs?.[name]?.expression;
    const perpetual = existed(change) && isUnknownFromNothing(expression, change.after_unknown);
    // The keys of an output are part of its value.
    return { address: `output.${name}`, action, attributes: [], cause: perpetual ? 'perpetual' : 'unapplied' };
  });
}

function actionOf({ actions }: ValueChange): Action | undefined {
  // OpenTofu lists every ephemeral resource as one to open.
  const steps = actions.filter((action) => action !== 'no-op' && action !== 'open');
  return steps.length > 1 ? 'replace' : steps[0];
}

function existed(change: ValueChange): boolean {
  return (change.before ?? null) !== null;
}

/** Blames the update for each change whose address, action or attribute the base's plan lacks. */
export function withUpgradeCauses(changes: readonly PlannedChange[], base: readonly PlannedChange[]): PlannedChange[] {
  const onBase = groupBy(base, ({ address }) => address);
  const wasThere = ({ address, action, attributes }: PlannedChange): boolean =>
    onBase
      .get(address)
      ?.some((old) => old.action === action && attributes.every((name) => old.attributes.includes(name))) ?? false;
  return changes.map((change) => (wasThere(change) ? change : { ...change, cause: 'upgrade' }));
}
