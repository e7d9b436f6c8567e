import path from 'node:path';
import { groupBy, unique } from '#core/collections';
import { unless } from '#core/errors';
import { writeAtomically } from '#core/files';
import type { Log } from '#core/log';
import { count } from '#core/words';
import { changedFiles, type StateCode } from '#terraform/fix/code';
import { explain } from '#terraform/fix/explain';
import { compare } from '#terraform/fix/hand-changes';
import { propose, typesNeedingSchemas, type Situation } from '#terraform/fix/proposals';
import { prove, type Proof, type Trial } from '#terraform/fix/prove';
import { readCode } from '#terraform/fix/read-code';
import { readSchemas } from '#terraform/fix/schemas';
import { HclSyntaxError } from '#terraform/hcl/syntax';
import type { Disclosure } from '#terraform/plan/details';
import type { OpenState } from '#terraform/plan/open-state';
import { parsePlan, type Plan } from '#terraform/plan/plan-json';
import type { InCopy, Planner } from '#terraform/plan/planner';
import type { PlanError } from '#terraform/plan/report';
import { Secrets } from '#terraform/plan/secrets';
import { shownValues } from '#terraform/plan/shown-values';
import { failure, judgePlan, type Judgement } from '#terraform/plan/verdict';
import { StateError } from '#terraform/run/diagnostics';
import type { Layout } from '#terraform/states/layout';
import type { State } from '#terraform/states/state';
import type { ErrorLog } from '../planning/error-log.ts';
import { publicError } from '../planning/plan-one.ts';
import type { StateFix } from './results.ts';
import { sharedFiles } from './sharing.ts';

export interface Workbench {
  planner: Planner;
  /** The root of the copy of the work tree. */
  copy: string;
  layout: () => Promise<Layout>;
  disclosure: Disclosure;
  ignore: boolean;
  log: Log;
  privateLog: ErrorLog | undefined;
}

/** What the first plan shows. There is a `situation` if someone has changed something that the plan would undo. */
interface Survey {
  plan: Plan | undefined;
  judgement: Judgement;
  situation?: Situation;
}

/** Whatever goes wrong is the state's result, so that it costs no other state's. */
export async function fixState(state: State, bench: Workbench): Promise<StateFix> {
  const { planner } = bench;
  const copy = inCopy(state, bench);
  try {
    // A root is initialised once. A unit's inputs are worked out anew for each plan.
    if (!state.terragrunt)
      return await planner.open(
        state,
        async (opened) => settle(state, await survey(state, opened, bench), bench, () => planOf(state, opened, bench)),
        copy,
      );
    const found = await planner.open(state, (opened) => survey(state, opened, bench), copy);
    return await settle(state, found, bench, () => planner.open(state, (opened) => planOf(state, opened, bench), copy));
  } catch (error) {
    const judgement = failure(errorOf(error, state, bench));
    return { state: state.id, result: 'unfixed', left: [], fixed: [], edits: [], judgement };
  }
}

function inCopy(state: State, { planner, copy }: Workbench): InCopy {
  // A unit has no working directory until Terragrunt runs.
  return {
    root: copy,
    workingDirectory: state.terragrunt ? undefined : path.join(planner.options.git.root, state.path),
  };
}

async function planOf(state: State, opened: OpenState, bench: Workbench): Promise<Plan | undefined> {
  const json = await opened.planJson(inCopy(state, bench).workingDirectory);
  return json === undefined ? undefined : parsePlan(json, state.id);
}

function errorOf(error: unknown, state: State, { planner, privateLog }: Workbench): PlanError {
  planner.options.signal.throwIfAborted();
  if (error instanceof HclSyntaxError) return { phase: 'setup', summary: error.problem, ...error.location };
  const text = error instanceof StateError && error.privateText;
  if (text) privateLog?.show(`${state.id}:`, text);
  return { ...publicError(error), ...(text && privateLog?.isOfJob && { logged: true }) };
}

const judged = (plan: Plan | undefined, disclosure: Disclosure): Judgement =>
  plan ? judgePlan(plan, disclosure) : { verdict: 'no-changes', changes: [] };

async function survey(state: State, opened: OpenState, bench: Workbench): Promise<Survey> {
  const { planner, ignore, copy } = bench;
  const disclosure = opened.withOwnSecrets(bench.disclosure);
  const { tree } = planner.options;
  const plan = await planOf(state, opened, bench);
  const tool = opened.engine?.tool ?? planner.options.tool;
  const judgement = { toolVersion: opened.engine?.version, ...judged(plan, disclosure), tool };
  const comparisons =
    plan && judgement.verdict === 'changes' && !judgement.partial ? compare(plan, disclosure.ignoreDrift) : [];
  if (!plan || comparisons.every(({ byHand }) => byHand.length === 0)) return { plan, judgement };

  const others = { tree, layout: await bench.layout(), workspaces: await opened.workspaces() };
  const code = await readCode(state, opened.loaded(), tool, {
    tree,
    copy,
    sharing: (files) => sharedFiles(state, files, others),
  });
  const types = typesNeedingSchemas(comparisons, ignore);
  const schemas = readSchemas((types.length > 0 && (await unless(StateError, opened.schemas()))) || '', types);
  const secrets = new Secrets(plan, disclosure.secrets);
  return { plan, judgement, situation: { plan, comparisons, code, secrets, schemas, ignore } };
}

async function settle(
  state: State,
  { plan, judgement, situation }: Survey,
  bench: Workbench,
  planAgain: () => Promise<Plan | undefined>,
): Promise<StateFix> {
  const { ignoreDrift } = bench.disclosure;
  const proof = situation && (await tryEdits(state, situation, bench, planAgain));
  const last = proof ? proof.plan : plan;
  const left = explain(
    judged(last, { ignoreDrift }),
    last ? compare(last, ignoreDrift) : [],
    proof?.declined ?? [],
    ignoreDrift,
  );
  const edits = (proof ? changedFiles(situation.code, proof.code) : []).map(({ path: file, text }) => ({
    file,
    before: situation?.code.files.get(file)?.text ?? '',
    after: text,
  }));
  const isDone = left.length === 0 && !judgement.partial && /changes/.test(judgement.verdict);
  const result = edits.length > 0 ? (isDone ? 'fixed' : 'partial') : isDone ? 'clean' : 'unfixed';
  return { state: state.id, result, left, fixed: proof ? described(proof, situation, bench) : [], judgement, edits };
}

async function tryEdits(
  state: State,
  situation: Situation,
  bench: Workbench,
  planAgain: () => Promise<Plan | undefined>,
): Promise<Proof> {
  const { proposals, declined } = propose(situation);
  if (proposals.length > 0) bench.log.info(`${state.id}: trying ${count(proposals.length, 'edit')}.`);
  let written = situation.code;
  const write = (code: StateCode): void => {
    for (const file of changedFiles(written, code)) writeAtomically(path.join(bench.copy, file.path), file.text);
    written = code;
  };
  const tryOut = async (code: StateCode): Promise<Trial> => {
    write(code);
    try {
      const plan = await planAgain();
      const { verdict, partial } = judged(plan, {});
      return partial || !/changes/.test(verdict) ? { failure: 'It does not cover every resource.' } : { plan };
    } catch (error) {
      return { failure: errorOf(error, state, bench).summary };
    }
  };
  const proof = await prove(situation, proposals, tryOut);
  write(proof.code);
  return { ...proof, declined: [...declined, ...proof.declined] };
}

function described({ kept }: Proof, { comparisons, secrets }: Situation, { disclosure }: Workbench): StateFix['fixed'] {
  const keptAt = groupBy(kept, ({ address }) => address);
  return comparisons.flatMap(({ address, planned }) => {
    const own = keptAt.get(address);
    if (!own) return [];
    const values = disclosure.showValues
      ? shownValues(
          planned,
          own.flatMap(({ leaves }) => leaves),
          secrets,
        )
      : undefined;
    return { address, attributes: unique(own.map(({ attribute }) => attribute)), ...(values && { values }) };
  });
}
