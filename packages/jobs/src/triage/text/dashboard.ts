import { by, groupBy, unique } from '#core/collections';
import {
  bullets,
  code,
  codeBlock,
  issueLink,
  joined,
  paragraph,
  section,
  strong,
  table,
  type Block,
  type Inline,
} from '#core/document';
import { toMarkdown } from '#core/markdown';
import { WHOLE_BODY_BYTES } from '#github/issues';
import { count, figure } from '#core/words';
import { withoutInstanceKeys } from '#terraform/addresses/resources';
import { FINDINGS, type Finding } from '#terraform/plan/findings';
import type { PlannedChange } from '#terraform/plan/report';
import { passedOverList } from '../../planning/report.ts';
import { ranked } from '../decide/issue.ts';
import type { Observation } from '../decide/observations.ts';
import type { StateResult, SweepResults } from '../decide/sweep.ts';
import type { OwnedState } from '../facts/facts.ts';
import { DASHBOARD, dateOf, digest, isBefore, type TrackedIssue } from '../../drift-issues/records.ts';
import type { IssueLookup } from '../issues/tracker.ts';
import { EMPTY_STATE, FINDING_NAMES } from './causes.ts';
import { changeCells } from './changes.ts';

const SHARED_BY = 3;
const MOST_ROWS = 100;

const WARNINGS: Partial<Record<Finding, string>> = {
  'empty-state': EMPTY_STATE,
  deleted: 'A resource was deleted outside Terraform; applying makes a new, empty one.',
};

interface Row {
  state: OwnedState;
  status: 'clean' | 'drifted' | 'waiting' | 'failed' | 'unknown';
  finding?: Finding;
  changes: PlannedChange[];
  /** Its drift issue, unless that is resolved. */
  issue?: TrackedIssue;
}

/** It holds no commit and no time of day, so the same facts give the same text on any day. */
export function observeDashboard(results: SweepResults, at: string, issuesOf: IssueLookup): Observation {
  const rows = results.findings.map((finding) => rowOf(finding, issuesOf));
  const drifted = rows.filter(({ status }) => status === 'drifted');
  const issueFor = (kind: 'failure' | 'outage', key: string): Inline =>
    ranked(issuesOf({ kind, key }))
      .slice(0, 1)
      .map(({ number }) => [' ', issueLink(number)]);
  const failing = [
    ...[...results.outages].map(([key, { length }]) => [count(length, 'state'), ' together', issueFor('outage', key)]),
    ...results.single.map(({ state }) => [code(state.id), issueFor('failure', state.id)]),
  ];
  const blocks = [
    ...overview(rows),
    ...(drifted.length > 0 ? section('Drift by likely cause', chart(drifted)) : []),
    ...section('Before any apply', bullets(drifted.flatMap(warningOf))),
    ...section('By owner', byOwner(rows)),
    ...heldBack(rows),
    ...sharedChanges(drifted),
    ...waitingList(rows),
    ...section('Plans that fail', bullets(failing)),
    ...section('Unknown: no report', bullets(results.missing.map(code))),
    ...passedOverList(results.passedOver.map(({ state }) => state.id)),
  ];
  const { committedAt, newSince } = results;
  const fingerprint = digest(toMarkdown(blocks, WHOLE_BODY_BYTES), ...Object.entries(newSince ?? {}).flat());
  return { ...DASHBOARD, at, problem: { kind: 'dashboard', blocks, committedAt, newSince, fingerprint, owners: [] } };
}

function rowOf({ state, report, drift, error, waits }: StateResult, issuesOf: IssueLookup): Row {
  const [latest] = ranked(issuesOf({ kind: 'drift', key: state.id }));
  const issue = latest?.record.status === 'active' ? latest : undefined;
  const row = { state, issue, changes: drift?.emptyState ? [] : (drift?.changes ?? []) };
  if (!report || error) return { ...row, status: report ? 'failed' : 'unknown' };
  if (waits && !issue) return { ...row, status: 'waiting' };
  // A pull request may have been planned since.
  const known = waits || (latest && isBefore(report.plannedAt, latest.record.evidence)) ? issue?.record : drift;
  return { ...row, status: known ? 'drifted' : 'clean', finding: known?.finding ?? known?.cause };
}

function warningOf({ state, issue, finding }: Row): Inline[] {
  const warning = finding && WARNINGS[finding];
  return warning ? [[code(state.id), issue ? [' ', issueLink(issue.number)] : [], `: ${warning}`]] : [];
}

function waitingList(rows: Row[]): Block[] {
  return section(
    'Waiting for an apply',
    paragraph(
      'The code of these has just changed. Each gets an issue if a sweep after ',
      code('grace'),
      ' still finds changes.',
    ),
    bullets(rows.filter(({ status }) => status === 'waiting').map(({ state }) => code(state.id))),
  );
}

const sizeOf = (items: readonly unknown[]): string => figure(items.length);

function overview(rows: Row[]): Block[] {
  if (rows.length === 0) return [paragraph('There is no state to plan.')];
  const having = (wanted: Row['status']): Row[] => rows.filter(({ status }) => status === wanted);
  const [clean, drifted] = [having('clean'), having('drifted')];
  const accepted = drifted.filter(({ issue }) => issue?.closed?.dismissed);
  const waiting = drifted.filter(({ issue }) => !issue);
  const notes = [
    ...(accepted.length > 0 ? [`Drifted, and closed as not planned: ${sizeOf(accepted)}.`] : []),
    ...(waiting.length > 0 ? [`Drifted, and waiting for a later run to open an issue: ${sizeOf(waiting)}.`] : []),
  ];
  const columns = Object.entries({
    Clean: clean,
    Drifted: drifted,
    ...(having('waiting').length > 0 && { Waiting: having('waiting') }),
    'Plan fails': having('failed'),
    Unknown: having('unknown'),
  });
  // Rounded down, so that 100% means all.
  const share = Math.floor((100 * clean.length) / rows.length);
  return [
    paragraph(strong(`${share}% clean`), `: ${sizeOf(clean)} of ${count(rows.length, 'state')}.`),
    table(
      columns.map(([name]) => name),
      [columns.map(([, some]) => sizeOf(some))],
    ),
    bullets(notes),
  ];
}

function chart(drifted: Row[]): Block {
  const groups = groupBy(drifted, ({ finding }) => finding);
  const slices = FINDINGS.flatMap((finding) => {
    const size = groups.get(finding)?.length;
    return size ? [`  "${finding}: ${FINDING_NAMES[finding]}" : ${size}`] : [];
  });
  return codeBlock(['pie showData', ...slices].join('\n'), 'mermaid');
}

function byOwner(rows: Row[]): Block {
  const shares = rows.flatMap((row) =>
    (row.state.owners.length ? row.state.owners : ['']).map((owner) => ({ owner, row })),
  );
  const lines = [...groupBy(shares, ({ owner }) => owner.toLowerCase()).values()]
    .map((group) => ({ group, drifted: group.filter(({ row }) => row.status === 'drifted') }))
    .filter(({ drifted }) => drifted.length > 0)
    .sort((a, b) => b.drifted.length - a.drifted.length)
    .map(({ group, drifted }) => {
      const [oldest] = drifted
        .flatMap(({ row }) => (row.issue && !row.issue.closed ? [row.issue] : []))
        .sort((a, b) => Date.parse(a.record.since) - Date.parse(b.record.since));
      const since = oldest ? [dateOf(oldest.record.since), ' ', issueLink(oldest.number)] : '';
      return [group[0].owner ? code(group[0].owner) : 'No owner', sizeOf(drifted), sizeOf(group), since];
    });
  return table(['Owner', 'Drifted', 'States', 'Oldest open drift'], lines);
}

function heldBack(rows: Row[]): Block[] {
  const lines = rows.flatMap(({ state, issue }) =>
    (issue?.record.held ?? []).map(({ number, title }) => [
      [issueLink(number), ' ', code(title)],
      [code(state.id), issue ? [' ', issueLink(issue.number)] : []],
    ]),
  );
  return section('Updates held back', table(['Update', 'Held by'], lines));
}

/** A module's resource is the same change under any name for the call, and with any instance key. */
function likeness({ address, action, attributes }: PlannedChange): PlannedChange {
  const general = withoutInstanceKeys(address).replace(/^(?:module\.[^.]+\.)+/, 'module.*.');
  return { address: general, action, attributes: attributes.toSorted() };
}

function sharedChanges(drifted: Row[]): Block[] {
  const sightings = drifted.flatMap((row) => row.changes.map((change) => ({ row, change: likeness(change) })));
  const lines = [...groupBy(sightings, ({ change }) => JSON.stringify(change))]
    .sort(by(([key]) => key))
    .map(([, group]) => ({ change: group[0].change, rows: unique(group.map(({ row }) => row)) }))
    .filter(({ rows }) => rows.length >= SHARED_BY)
    .sort((a, b) => b.rows.length - a.rows.length)
    .slice(0, MOST_ROWS)
    .map(({ change, rows }) => {
      const examples = rows.slice(0, 3).map(({ state }) => code(state.id));
      return [...changeCells(change), sizeOf(rows), joined(examples)];
    });
  return section(
    'Changes that many states share',
    paragraph('One fix, often in a module, may clear them all.'),
    table(['Address', 'Action', 'Attributes', 'States', 'Such as'], lines),
  );
}
