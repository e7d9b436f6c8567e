import { code, heading, link, paragraph, table, type Block, type Inline } from '#core/document';
import { formatLocation, type Location } from '#core/errors';
import { count, shortened, shortSha } from '#core/words';
import type { GitHub } from '#github/client';
import { fileUrlOf, quietUrlOf } from '#github/links';
import { leadsIn } from '../decide/findings.ts';
import type { Drift } from '../decide/observations.ts';
import type { Triage } from '../facts/facts.ts';
import type { Background, Origin } from '../issues/background.ts';
import { adviceOn } from './advice.ts';
import { rowsOf, valueLines, valueList } from './changes.ts';

export interface DriftText {
  opening: Block;
  differences: Block[];
  values: Block[];
  advice: Block[];
}

export function describeDrift(drift: Drift, background: Background, { github, options }: Triage): DriftText {
  const { state, commit, changes } = drift;
  const { code: written, origin } = background;
  const linkTo = (place: Location): Inline =>
    link(shortened(formatLocation(place), 500), fileUrlOf(github, commit, place));
  const leads = leadsIn(drift);
  const rows = leads
    .flatMap((lead) => rowsOf(lead))
    .map(({ change, cells }) => ({ cells, place: written?.addresses.get(change.address)?.place }));
  const hasLinks = rows.some(({ place }) => place);
  const particulars = {
    code: written,
    defaultTool: options.tool,
    origin: origin ? originText(origin, github) : [],
    backend: written?.backend ? [' The backend is set at ', linkTo(written.backend), '.'] : [],
  };
  return {
    opening: paragraph(
      [code(state.id), ' differs from its code: the plan at ', commitLink(commit, github)],
      ` has ${count(changes.length, 'change')}.`,
    ),
    differences: [
      heading('What differs'),
      table(
        ['Address', 'Action', 'Attributes', 'Likely cause', ...(hasLinks ? ['Code'] : [])],
        rows.map(({ cells, place }) => (hasLinks ? [...cells, place ? linkTo(place) : ''] : cells)),
      ),
    ],
    values: valueList(valueLines(leads)),
    advice: [heading('How to fix it'), ...adviceOn(drift, particulars)],
  };
}

const commitLink = (commit: string, { webUrl }: GitHub): Inline =>
  link(shortSha(commit), `${webUrl}/commit/${encodeURIComponent(commit)}`);

/** It notifies nobody, and adds nothing to the pull request's timeline: one commit may be behind thousands of issues. */
function originText({ id, subject, author, pullRequest }: Origin, github: GitHub): Inline {
  const url = pullRequest && quietUrlOf(github, pullRequest);
  return [
    [' It likely came with ', commitLink(id, github), ' ', code(shortened(subject, 80))],
    author ? [' by ', code(shortened(author, 80))] : [],
    pullRequest ? [', in pull request ', url ? link(`#${pullRequest}`, url) : code(`#${pullRequest}`)] : [],
    '.',
  ];
}
