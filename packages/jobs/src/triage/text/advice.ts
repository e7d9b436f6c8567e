import { groupBy, unique } from '#core/collections';
import { code, paragraph, shellWord, strong, type Block, type Inline } from '#core/document';
import { shortened, someOf } from '#core/words';
import type { Finding } from '#terraform/plan/findings';
import { isDestructive, type Cause, type PlannedChange } from '#terraform/plan/report';
import { toolOf, type Tool } from '#terraform/run/tool';
import { leadsIn } from '../decide/findings.ts';
import type { Drift } from '../decide/observations.ts';
import type { StateCode } from '../facts/code.ts';
import { deletionWarning, EMPTY_STATE, FINDING_NAMES, HARMLESS, UPGRADE_ADVICE } from './causes.ts';
import { commandsFor } from './commands.ts';
import { remedyOf } from './remedy.ts';
import { setupOf } from './setup.ts';

/** `passed-on`: followers of a change by hand that is not itself in the plan. */
type Topic = Finding | 'passed-on';

export interface Particulars {
  code?: StateCode;
  defaultTool: Tool;
  /** Sentences that link to what is known. */
  origin: Inline;
  backend: Inline;
}

interface Case extends Particulars {
  changes: PlannedChange[];
  fix: string;
}

interface Advice {
  /** It never says to apply, since an apply takes the whole plan. */
  explain: (given: Case) => Inline;
  /** What an apply does about it, and what leads up to the commands if it does nothing else. */
  apply?: { effect: string; alone: string };
}

const IGNORED = 'makes the changes that ignoreDrift keeps out of this issue';

const likely = (cause: Cause): Inline => [strong(`Likely cause: ${FINDING_NAMES[cause]}`), ' (', code(cause), '). '];

const ADVICE: Record<Topic, Advice> = {
  'empty-state': {
    explain: ({ backend }) => [
      [strong(EMPTY_STATE), " If these resources exist, the backend's key or the workspace is wrong, or the state "],
      ['was lost, and an apply would duplicate them.', backend],
      ' The other possibility is a state that is really new, and was never applied.',
    ],
  },
  deleted: {
    explain: ({ changes }) => [
      [likely('manual'), deletionWarning(changes), ' If it is no longer wanted, take it out of the code.'],
      ' If nobody deleted it, the plan may have looked in the wrong account or region.',
    ],
    apply: {
      effect: 'makes what was deleted anew, empty',
      alone: 'Only if nothing needs restoring, and an empty one will do, apply:',
    },
  },
  manual: {
    explain: ({ fix }) => [
      [likely('manual'), 'Find out who changed it and why. To keep the change, write it into the code: '],
      [code(fix), ' does that where it can.'],
    ],
    apply: { effect: 'undoes what was changed by hand', alone: 'To undo it, apply:' },
  },
  'passed-on': {
    explain: ({ changes }) => [
      [likely('manual'), code(shortened(someOf(unique(changes.flatMap(({ follows = [] }) => follows))), 1000))],
      ' was changed by hand, and this plan passes that on. If the change is not wanted, undo it by hand.',
    ],
    apply: { effect: 'passes on a change made by hand', alone: 'To accept it, apply:' },
  },
  unapplied: {
    explain: ({ origin }) => [
      [likely('unapplied'), 'The code is ahead of the infrastructure.', origin],
      ' If it is no longer wanted, revert the commit.',
    ],
    apply: { effect: 'carries out what was merged', alone: 'If it is wanted, apply it:' },
  },
  perpetual: {
    explain: () => [
      [likely('perpetual'), 'Applying will not help. Replace the value that is new in each run, such as '],
      [code('timestamp()'), ' or ', code('uuid()'), ', or list the attribute under '],
      [code('lifecycle { ignore_changes = […] }'), '. If it has to stay, ', code('ignoreDrift'), ' in '],
      [code('steadystate.json5'), ' silences it.'],
    ],
  },
  upgrade: { explain: () => [likely('upgrade'), UPGRADE_ADVICE, " Plan on the update's branch."] },
  harmless: { explain: () => [strong('Harmless.'), ` ${HARMLESS} It goes away with the next apply.`] },
};

/** Each finding once, then commands that only look, and last, apart from those, the apply with all that it would do. */
export function adviceOn(drift: Drift, particulars: Particulars): Block[] {
  const { state, report } = drift;
  const tool = report.tool ?? toolOf(state, particulars.defaultTool);
  const fix = `steadystate fix ${shellWord(state.id)}${tool === 'tofu' ? ' --tool tofu' : ''}`;
  const groups = groupBy(leadsIn(drift), ({ change, finding }): Topic => {
    return finding === 'manual' && change.follows ? 'passed-on' : finding;
  });
  // An update may be what has emptied the state.
  const topics = unique<Topic>([
    ...(drift.emptyState ? (['empty-state'] as const) : []),
    ...groups.keys(),
    ...(drift.changes.some(({ partlyUnapplied }) => partlyUnapplied) ? (['unapplied'] as const) : []),
  ]);
  const explanations = topics.map((topic) => {
    const changes = groups.get(topic)?.map(({ change }) => change) ?? [];
    return paragraph(ADVICE[topic].explain({ ...particulars, fix, changes }));
  });
  const destroys = paragraph(strong('Applying this plan destroys resources.'), ' Read it first.');
  return [
    ...(drift.changes.some(isDestructive) ? [destroys] : []),
    ...explanations,
    ...stepsFor(topics, drift, particulars),
  ];
}

function stepsFor(topics: readonly Topic[], drift: Drift, given: Particulars): Block[] {
  const { state, report, emptyState, hasIgnored } = drift;
  const planned = { state, report, code: given.code };
  const steps = (lead: Inline, ...subcommands: string[]): Block[] => [
    paragraph(lead),
    commandsFor(planned, given.defaultTool, subcommands),
  ];
  const look = (...subcommands: string[]): Block[] => [
    ...setupOf(planned, given.defaultTool),
    ...steps("To look, paste this at the repository's root. It applies nothing:", ...subcommands),
  ];
  // A remedy says how to apply, which is the one thing not to do here.
  if (emptyState) return look('plan', ...(state.terragrunt ? [] : ['workspace list']));

  const applies = topics.flatMap((topic) => ADVICE[topic].apply ?? []);
  const [only] = applies;
  const effects = [...applies.map(({ effect }) => effect), ...(hasIgnored ? [IGNORED] : [])];
  const warning = effects.length > 1 && [
    strong('An apply takes the whole plan:'),
    ` it ${effects.join(', and it ')}. Settle each point above first.`,
  ];
  const remedy = remedyOf(state);
  if (remedy)
    return [...setupOf(planned, given.defaultTool, false), ...(warning ? [paragraph(warning)] : []), ...remedy];

  const isByHand = topics.some((topic) => ['deleted', 'manual', 'passed-on'].includes(topic));
  const looking = look(...(isByHand ? ['plan -refresh-only'] : []), 'plan');
  if (only) return [...looking, ...steps(warning ? [warning, ' Only then apply:'] : only.alone, 'apply')];
  return topics.includes('harmless')
    ? [...looking, ...steps('To clear what is harmless now, and change no resource:', 'apply -refresh-only')]
    : looking;
}
