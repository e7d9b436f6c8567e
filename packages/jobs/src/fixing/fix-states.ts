import type { JobContext } from '#core/job';
import { once } from '#core/memoized';
import { workTree } from '#core/tree';
import { count } from '#core/words';
import { withPlanner } from '#terraform/plan/planner';
import type { State } from '#terraform/states/state';
import { recoverWorkTree } from '#terraform/work-tree/recover';
import { copyBase } from '../planning/base-plans.ts';
import { disclosureOf } from '../planning/disclosure.ts';
import { forEachState } from '../planning/each-state.ts';
import { errorLog } from '../planning/error-log.ts';
import type { PlanningInputs } from '../planning/inputs.ts';
import { withStateSetup } from '../planning/state-setup.ts';
import { fixState } from './fix-state.ts';
import type { StateFix } from './results.ts';
import { widestLayout } from './sharing.ts';
import { checkUnchanged, snapshot } from './work-tree.ts';

export type FixOptions = Omit<PlanningInputs, 'reports'> & {
  /** Whether to write `ignore_changes` in place of values. */
  ignore?: boolean;
};

/** Works out and proves the edits for these states of the work tree, in a copy of it. It writes nothing. */
export async function fixStates(
  states: readonly State[],
  options: FixOptions,
  context: JobContext,
): Promise<StateFix[]> {
  const { git, env, signal, log } = context;
  await recoverWorkTree(git, log);
  if (states.length === 0) return [];
  log.info(`Planning ${count(states.length, 'state')}.`);
  const [tree, start] = [workTree(git), await snapshot(git)];
  const fixes = await withStateSetup(options, { purpose: 'plan' }, context, (setup) =>
    withPlanner({ git, tree, env, setup, signal, tool: options.tool, timeout: options.timeout }, async (planner) => {
      const copy = await copyBase(planner, { commit: start, shareEdits: false });
      const layout = once(() => widestLayout(tree));
      const shared = {
        planner,
        copy,
        layout,
        log,
        ignore: options.ignore ?? false,
        privateLog: errorLog(options, context),
      };
      let done = 0;
      return forEachState(states, { parallelism: options.parallelism, signal }, async (state) => {
        const fix = await fixState(state, { ...shared, disclosure: await disclosureOf(state, options, context) });
        log.info(`[${++done}/${states.length}] ${state.id}: ${fix.judgement.error ? 'error' : fix.result}`);
        return fix;
      });
    }),
  );
  const edited = fixes.flatMap(({ state, edits }) => (edits.length > 0 ? state : []));
  await checkUnchanged(git, start, edited);
  return fixes;
}
