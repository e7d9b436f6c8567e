import path from 'node:path';
import { readConfig, settingsLookup } from '#core/config';
import { UserError } from '#core/errors';
import { commitTree, type Tree } from '#core/tree';
import { isModuleFile, isUnitFile } from '#terraform/files/kinds';
import type { CommitPlan } from '#terraform/plan/make-report';
import type { Planner } from '#terraform/plan/planner';
import { failure, type Judgement } from '#terraform/plan/verdict';
import { copyBase } from '#terraform/run/copy';
import type { State } from '#terraform/states/state';
import { planOne, type PlanTarget } from './plan-one.ts';

export interface Base {
  commit: string;
  /** On a pull request, uncommitted edits are the workflow's and belong to both plans. */
  shareEdits: boolean;
}

const OTHER_STATE =
  "The base's plan found an empty state, and the head's did not. Its backend differs, or is a path outside the repository.";

/** Plans states as the base has them. The base is copied once, and only if a state asks for it. */
export function basePlanner(
  planner: Planner,
  base: Base,
): (target: PlanTarget, head: Judgement) => Promise<CommitPlan> {
  const { git, env, signal } = planner.options;
  let existence: Promise<(state: State) => boolean> | undefined;
  let copy: Promise<string> | undefined;

  async function plan(target: PlanTarget, head: Judgement): Promise<Judgement> {
    const exists = await (existence ??= statesOn(commitTree(git, base.commit)));
    if (!exists(target.state)) return { verdict: 'no-changes', changes: [] };
    const root = await (copy ??= copyBase(git, path.join(planner.scratch, 'base'), { ...base, env }));
    const judgement = await planOne(planner, { ...target, root });
    // It would show every resource as drift.
    return head.hasResources && judgement.hasResources === false
      ? failure({ phase: 'plan', summary: OTHER_STATE })
      : judgement;
  }

  return async (target, head) => {
    const judgement = await plan(target, head).catch((error: unknown) => {
      signal.throwIfAborted();
      if (!(error instanceof UserError)) throw error;
      return failure({ phase: 'setup', summary: `The base could not be read. ${error.message}` });
    });
    return { ...judgement, commit: base.commit };
  };
}

/** A state that the change adds cannot have drifted before it. */
async function statesOn(tree: Tree): Promise<(state: State) => boolean> {
  const sources = [...(await tree.files()).keys()].filter((file) => isModuleFile(file) || isUnitFile(file));
  const directories = new Set(sources.map((file) => path.posix.dirname(file)));
  const settingsOf = settingsLookup(await readConfig(tree));
  return ({ path: directory, workspace }) =>
    directories.has(directory) &&
    (workspace === undefined || (settingsOf(directory).workspaces ?? ['default']).includes(workspace));
}
