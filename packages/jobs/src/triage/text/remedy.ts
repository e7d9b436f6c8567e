import { code, codeBlock, paragraph, type Block, type Inline } from '#core/document';
import { shortened } from '#core/words';
import { filledIn } from '#terraform/states/placeholders';
import type { State } from '#terraform/states/state';

const LONGEST_REMEDY = 2000;
const FENCED = /^[ \t]*```[\w-]*[ \t]*\n([^]*?)\n[ \t]*```[ \t]*$/m;
const SPAN = /(?<!`)(`+)(?!`)([^]+?)(?<!`)\1(?!`)/;

/** The rule's `remedy`, of whose Markdown only paragraphs and code count. A path is filled in last, so it stays text. */
export function remedyOf(state: State): Block[] | undefined {
  const { remedy } = state.settings;
  if (remedy === undefined) return undefined;
  const fill = (text: string): string => filledIn(text, state);
  const inline = (text: string): Inline =>
    text.split(SPAN).map((part, index) => [fill(part), '', code(fill(part.trim()))][index % 3] ?? '');
  const paragraphs = (text: string): Block[] =>
    text.split(/\n\s*\n/).flatMap((part) => (part.trim() ? paragraph(inline(part.trim())) : []));
  return shortened(remedy.replaceAll('\r\n', '\n'), LONGEST_REMEDY)
    .split(FENCED)
    .flatMap((part, index) => (index % 2 === 1 ? codeBlock(fill(part)) : paragraphs(part)));
}
