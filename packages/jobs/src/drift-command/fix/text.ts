import { bullets, code, issueLink, joined, mention, paragraph, section, type Block, type Inline } from '#core/document';
import { toMarkdown } from '#core/markdown';
import { count } from '#core/words';
import { asTitle, WHOLE_BODY_BYTES } from '#github/issues';
import type { FixResult } from './result-file.ts';

/** What became of the edits. `taken` is a branch that a person has pushed to. */
export interface Proposal {
  move: 'opened' | 'updated' | 'kept' | 'taken' | 'dry-run';
  branch: string;
  number?: number | undefined;
}

const isWhole = ({ result, left }: FixResult): boolean => result === 'fixed' && left.length === 0;

export const titleOf = (state: string): string => asTitle(`Write the manual changes to ${state} into the code`);

export function bodyOf(found: FixResult, issue: number | undefined, mentions: readonly string[]): string {
  // GitHub closes the issue with a pull request that "closes" it, and so only a whole fix may say that.
  const result = isWhole(found)
    ? ['With it, the plan is empty.', issue ? [' Closes ', issueLink(issue), '.'] : '']
    : ['With it, the plan is smaller and not empty', issue ? [', so ', issueLink(issue), ' stays open.'] : '.'];
  const blocks = [
    paragraph('This writes what was changed by hand in ', code(found.state), ' into the code. ', result),
    paragraph(
      'Merge it only if those changes are wanted and still in place. Otherwise close it. ',
      'It never merges by itself, and steadystate leaves it alone once you push to it.',
    ),
    ...(mentions.length > 0 ? [paragraph('Owners: ', joined(mentions.map(mention)), '.')] : []),
    ...section(
      'What it settles',
      bullets(found.fixed.map(({ address, attributes }) => [code(address), ': ', joined(attributes.map(code))])),
    ),
    ...whatIsLeft(found),
  ];
  return toMarkdown(blocks, WHOLE_BODY_BYTES);
}

export function proposed(found: FixResult, { move, branch, number }: Proposal): Block[] {
  const pull = number === undefined ? code(branch) : issueLink(number);
  if (move === 'taken') {
    const remedy = number === undefined ? 'delete that branch' : 'close it';
    return [
      paragraph(
        'Someone has pushed to ',
        pull,
        `, so it stays as it is. To start afresh, ${remedy} and comment again.`,
      ),
    ];
  }
  const start: Record<typeof move, Inline> = {
    opened: ['Opened ', pull, ' for review.'],
    updated: ['Updated ', pull, '.'],
    kept: [pull, ' already has the edit.'],
    'dry-run': `A pull request would edit ${count(found.edits.length, 'file')}.`,
  };
  const result = isWhole(found) ? 'With it, the plan is empty.' : 'It covers only a part of the drift.';
  return [paragraph(start[move], ' ', result), ...whatIsLeft(found)];
}

export function nothingToPropose(found: FixResult, open: number | undefined): Block[] {
  const state = code(found.state);
  const text =
    found.result === 'clean'
      ? [
          'There is no drift in ',
          state,
          ' to write into the code. To close this issue, comment ',
          code('/steadystate recheck'),
          '.',
        ]
      : ['Nothing in ', state, ' could be written into the code.', found.problem ? ` ${found.problem}` : ''];
  const stale =
    open === undefined ? '' : [' ', issueLink(open), ' is from an earlier plan, so check it before you merge.'];
  return [paragraph(text, stale), ...whatIsLeft(found)];
}

function whatIsLeft({ left }: FixResult): Block[] {
  return section('What is left', bullets(left.map(({ address, why }) => [code(address), ': ', why])));
}
