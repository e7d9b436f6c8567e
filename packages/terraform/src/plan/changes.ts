import { by, groupBy, unique } from '#core/collections';
import { withoutInstanceKeys } from '../addresses/resources.ts';
import { unappliedShare } from './authors.ts';
import { changedPathsOf } from './changed-paths.ts';
import { withDetails, type Disclosure } from './details.ts';
import { findFollowers, type ValuedChange } from './followers.ts';
import type { Plan, ResourceChange, ValueChange } from './plan-json.ts';
import type { Cause, PlannedChange } from './report.ts';
import { configuredResources } from './resources.ts';
import { sameNameFinder } from './same-names.ts';
import {
  changedAttributes,
  holdsUnknownFromNothing,
  isHarmless,
  isUnknownFromNothing,
  reallyDiffer,
} from './values.ts';

type Action = PlannedChange['action'];

/** Everything that an apply would do, in the order of the addresses. It holds no value unless `disclosure` asks. */
export function changesOf(plan: Plan, disclosure: Disclosure): PlannedChange[] {
  const invocations = unique(plan.action_invocations.map(({ address }) => address)).map((address): PlannedChange => ({
    address,
    action: 'invoke',
    attributes: [],
    cause: 'unapplied',
  }));
  const drift = plan.resource_drift.filter(({ change }) => reallyDiffer(change.before, change.after));
  const found = [...resourceChanges(plan, drift), ...outputChanges(plan)];
  const followers = findFollowers(plan, found, drift);
  const explained = found.map((valued): ValuedChange => {
    const following = followers.get(valued.change);
    return following ? { ...valued, change: { ...valued.change, cause: 'manual', ...following } } : valued;
  });
  return [...withDetails(plan, explained, disclosure), ...invocations].sort(by(({ address }) => address));
}

function resourceChanges(plan: Plan, drift: readonly ResourceChange[]): ValuedChange[] {
  const configured = configuredResources(plan);
  const drifted = new Map(drift.map(({ address, change }) => [address, change]));
  const sameNames = sameNameFinder(plan);
  const causeOf = ({ address, change }: ResourceChange): Cause => {
    const expressions = configured.get(withoutInstanceKeys(address));
    return existed(change) && holdsUnknownFromNothing(expressions, change.after_unknown) ? 'perpetual' : 'unapplied';
  };

  return plan.resource_changes.flatMap((resource) => {
    const { address, change: values, previous_address: previousAddress } = resource;
    const action = resourceAction(resource);
    if (!action) return [];
    const replacedBy = unique(values.replace_paths.map(([name]) => name).filter((name) => typeof name === 'string'));
    const refreshed = drifted.get(address);
    const unapplied = refreshed ? unappliedShare(values, refreshed) : 'all';
    const createdAgainAs = /delete|forget|replace/.test(action) ? sameNames(resource) : undefined;
    const change: PlannedChange = {
      address,
      action,
      attributes: action === 'update' || action === 'replace' ? changedAttributes(values) : [],
      cause: unapplied === 'all' ? causeOf(resource) : 'manual',
      ...(unapplied === 'some' && { partlyUnapplied: true }),
      ...(replacedBy.length > 0 && { replacedBy: replacedBy.sort() }),
      ...(previousAddress !== undefined && { previousAddress }),
      ...(action === 'create' && refreshed?.actions.includes('delete') && { deletedOutside: true }),
      ...(action === 'update' && changedPathsOf(resource, configured.get(withoutInstanceKeys(address)))),
      ...(createdAgainAs && (action !== 'replace' || createdAgainAs.length > 0) && { createdAgainAs }),
    };
    return { change, values, refreshed };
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

function outputChanges(plan: Plan): ValuedChange[] {
  return Object.entries(plan.output_changes).flatMap(([name, values]): ValuedChange[] => {
    const action = actionOf(values);
    if (!action) return [];
    // The keys of an output are part of its value.
    const change: PlannedChange = { address: `output.${name}`, action, attributes: [] };
    if (action === 'update' && existed(values) && (values.after ?? null) === null && values.after_unknown !== true)
      change.turnsNull = true;
    if (action === 'update' && isHarmless(values)) return [{ change: { ...change, harmless: true }, values }];
    const expression = plan.configuration?.root_module?.outputs?.[name]?.expression;
    const perpetual = existed(values) && isUnknownFromNothing(expression, values.after_unknown);
    return [{ change: { ...change, cause: perpetual ? 'perpetual' : 'unapplied' }, values }];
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
  const blamed = ({ follows, onlyWaits, partlyUnapplied, ...change }: PlannedChange): PlannedChange => ({
    ...change,
    cause: 'upgrade',
  });
  return changes.map((change) => (wasThere(change) ? change : blamed(change)));
}
