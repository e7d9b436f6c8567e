import { endOfLine, type TextEdit } from '#core/edits';
import { attributesIn, withDescendants, type HclFile } from '../../hcl/syntax.ts';
import { startOfLine, startsLine, widthOf } from './lines.ts';

interface Parsed {
  text: string;
  body: HclFile;
}

/** White space that `terraform fmt` stretches, so that what follows it lines up with the lines around. */
interface Gap {
  start: number;
  end: number;
  /** Where its line ends. A heredoc counts as one line. */
  lineEnd: number;
}

/** The edits that line up `=` and comments around these edits, as `terraform fmt` does, if they were lined up before. */
export function realigned(before: Parsed, after: Parsed, edits: readonly TextEdit[]): TextEdit[] {
  const start = Math.min(...edits.map((edit) => edit.start));
  const end = Math.max(...edits.map((edit) => edit.end));
  if (alignment(before, start, end).length > 0) return [];
  return alignment(after, start, end + after.text.length - before.text.length);
}

function alignment({ text, body }: Parsed, start: number, end: number): TextEdit[] {
  const [from, to] = [startOfLine(text, start) - 2, endOfLine(text, end) + 2];
  const isNear = (run: Gap[]): boolean => run.some((gap) => gap.lineEnd >= from && startOfLine(text, gap.start) <= to);
  const signs = runsOf(text, signGaps(text, body)).filter(isNear);
  const signEdits = signs.flatMap((run) => linedUp(text, run, []));
  const isMoved = (run: Gap[]): boolean => run.some((gap) => signEdits.some((edit) => isOnLine(text, edit, gap)));
  const comments = runsOf(text, commentGaps(text, body)).filter((run) => isNear(run) || isMoved(run));
  return [...signEdits, ...comments.flatMap((run) => linedUp(text, run, signEdits))];
}

/** A value that goes on in the next line has no part in a run. */
function signGaps(text: string, body: HclFile): (Gap & { standsAlone: boolean })[] {
  const pairs = attributesIn(body).flatMap(({ start, name, value, end }) => [
    { start, keyEnd: start + name.length, end },
    ...[...withDescendants(value)]
      .flatMap((each) => (each.kind === 'object' ? each.entries : []))
      .map(({ key, value }) => ({
        start: key.start - Number(text[key.start - 1] === '('),
        keyEnd: key.end,
        end: value.end,
      })),
  ]);
  return pairs.flatMap(({ start, keyEnd, end }) => {
    const [, closing, gap, value = ''] = /^(\)?)([ \t]*)=[ \t]*(.*)/s.exec(text.slice(keyEnd, end)) ?? [];
    if (closing === undefined || gap === undefined || !startsLine(text, start)) return [];
    const standsAlone = value.includes('\n') && !value.startsWith('<<');
    const from = keyEnd + closing.length;
    return { start: from, end: from + gap.length, lineEnd: endOfLine(text, standsAlone ? from : end), standsAlone };
  });
}

function commentGaps(text: string, { comments }: HclFile): Gap[] {
  return comments
    .filter((comment) => !comment.text.startsWith('/*') && !startsLine(text, comment.start))
    .map(({ start: end }) => {
      const line = startOfLine(text, end);
      return { start: line + text.slice(line, end).trimEnd().length, end, lineEnd: endOfLine(text, end) };
    });
}

/** Gaps on lines that follow each other. */
function runsOf(text: string, gaps: (Gap & { standsAlone?: boolean })[]): Gap[][] {
  const runs: Gap[][] = [];
  let last: (typeof gaps)[number] | undefined;
  for (const gap of gaps.toSorted((a, b) => a.start - b.start)) {
    const follows = last && text.indexOf('\n', last.lineEnd) + 1 === startOfLine(text, gap.start);
    if (follows && !gap.standsAlone && !last?.standsAlone) runs.at(-1)?.push(gap);
    else runs.push([gap]);
    last = gap;
  }
  return runs;
}

const isOnLine = (text: string, edit: TextEdit, gap: Gap): boolean =>
  startOfLine(text, edit.start) === startOfLine(text, gap.start);

/** `earlier` are edits that move these gaps. */
function linedUp(text: string, run: Gap[], earlier: TextEdit[]): TextEdit[] {
  const columnOf = (gap: Gap): number => {
    const edit = earlier.find((each) => isOnLine(text, each, gap));
    const shift = edit ? edit.text.length - (edit.end - edit.start) : 0;
    return widthOf(text.slice(startOfLine(text, gap.start), gap.start)) + shift;
  };
  const column = Math.max(...run.map(columnOf)) + 1;
  return run
    .map((gap) => ({ start: gap.start, end: gap.end, text: ' '.repeat(column - columnOf(gap)) }))
    .filter((edit) => text.slice(edit.start, edit.end) !== edit.text);
}
