import { isEmpty, isInlineList, type Block, type Inline } from './document.ts';
import { printable } from './log.ts';

const CUT_NOTE = '_Cut short to fit GitHub’s size limit._';
const WORD_JOINER = '\u2060';

/** Renders for GitHub. Past `maxBytes`, long lists and tables lose their last rows first, and say so. */
export function toMarkdown(blocks: readonly Block[], maxBytes = Infinity): string {
  const shown = blocks.filter((block) => !isEmpty(block));
  const fits = (markdown: string): boolean => Buffer.byteLength(markdown) <= maxBytes;
  const longest = shown.reduce((most, block) => Math.max(most, rowCount(block)), 1);

  let parts: string[] = [];
  for (let maxRows = longest; maxRows >= 1; maxRows = Math.floor(maxRows * 0.7)) {
    parts = shown.map((block) => renderBlock(block, maxRows));
    if (fits(parts.join('\n\n'))) return parts.join('\n\n');
  }
  let room = maxBytes - Buffer.byteLength(CUT_NOTE);
  return [...parts.filter((part) => (room -= Buffer.byteLength(part) + 2) >= 0), CUT_NOTE].join('\n\n');
}

function rowCount(block: Block): number {
  if (block.kind === 'table') return block.rows.length;
  return block.kind === 'list' ? block.items.length : 0;
}

function renderBlock(block: Block, maxRows: number): string {
  const left = rowCount(block) - maxRows;
  const more = left > 0 ? `\n\n_…and ${left.toLocaleString('en-US')} more._` : '';
  switch (block.kind) {
    case 'heading':
      return `${'#'.repeat(block.level)} ${renderInline(block.text)}`;
    case 'paragraph':
      return renderLine(block.text);
    case 'list': {
      const items = block.items.slice(0, maxRows).map((item) => `- ${renderLine(item)}`);
      return items.join('\n') + more;
    }
    case 'table': {
      const row = (cells: readonly Inline[]): string =>
        `| ${cells.map((cell) => renderInline(cell).replaceAll('|', '\\|')).join(' | ')} |`;
      const rule = `|${' --- |'.repeat(block.columns.length)}`;
      return [row(block.columns), rule, ...block.rows.slice(0, maxRows).map(row)].join('\n') + more;
    }
    case 'code-block': {
      const fence = fenceFor(block.text, 3);
      return `${fence}${block.language}\n${printable(block.text)}\n${fence}`;
    }
  }
}

/** At the start of a line, more characters have a meaning. */
function renderLine(inline: Inline): string {
  return renderInline(inline)
    .trimStart()
    .replace(/^([-+=]|#(?!\d))/, '\\$1')
    .replace(/^(\d+)([.)] )/, '$1\\$2');
}

function renderInline(inline: Inline): string {
  if (typeof inline === 'string') return escapeText(inline);
  if (isInlineList(inline)) return inline.map(renderInline).join('');
  switch (inline.kind) {
    case 'code':
      return codeSpan(inline.text);
    case 'strong':
      return `**${escapeText(inline.text)}**`;
    case 'link':
      return `[${escapeText(inline.text)}](${inline.url.replace(/[\s()<>|\\]/g, percentEncode)})`;
    case 'reference':
      return inline.text;
  }
}

// GitHub finds mentions, references and bare links after it has read the escapes. Only a code span hides them.
const LIVE_WORD = /((?<!\S)\S*?(?:@\w|#\d|\bGH-\d|:\/\/|\bwww\.)\S*?(?=[.,:;]?(?:\s|$)))/i;

function escapeText(text: string): string {
  return oneLine(text)
    .split(LIVE_WORD)
    .map((part, index) => (index % 2 === 1 ? codeSpan(part) : escapePunctuation(part)))
    .join('');
}

function escapePunctuation(text: string): string {
  // An underscore inside a word is no emphasis, and Terraform's names are full of them.
  return text.replace(/[\\`*[\]~$&]|(?<![a-z\d])_|_(?![a-z\d])|!$/gi, '\\$&').replace(/[<>]/g, entity);
}

function codeSpan(raw: string): string {
  // Keeps what looks like a hidden marker out of the stored text too.
  const text = oneLine(raw).replaceAll('<!--', `<${WORD_JOINER}!--`);
  if (text === '') return '';
  const fence = fenceFor(text, 1);
  const padding = text.includes('`') ? ' ' : '';
  return `${fence}${padding}${text}${padding}${fence}`;
}

function fenceFor(text: string, least: number): string {
  return '`'.repeat((text.match(/`+/g) ?? []).reduce((length, run) => Math.max(length, run.length + 1), least));
}

const oneLine = (text: string): string => printable(text.replace(/[\r\n]+/g, ' '));
const entity = (character: string): string => (character === '<' ? '&lt;' : '&gt;');
const percentEncode = (character: string): string =>
  Buffer.from(character).toString('hex').toUpperCase().replace(/../g, '%$&');
