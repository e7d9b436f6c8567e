import { isEmpty, isInlineList, type Block, type Inline } from './document.ts';
import { printable } from './log.ts';
import { figure } from './words.ts';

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
  const kept = parts.filter((part) => {
    const size = Buffer.byteLength(part) + 2;
    if (size > room) return false;
    room -= size;
    return true;
  });
  return [...kept, CUT_NOTE].join('\n\n');
}

function rowCount(block: Block): number {
  if (block.kind === 'table') return block.rows.length;
  return block.kind === 'list' ? block.items.length : 0;
}

function renderBlock(block: Block, maxRows: number): string {
  const left = rowCount(block) - maxRows;
  const more = left > 0 ? `\n\n_…and ${figure(left)} more._` : '';
  switch (block.kind) {
    case 'heading':
      return `${'#'.repeat(block.level)} ${renderInline(block.text).replace(/#(?=\s*$)/, '\\#')}`;
    case 'paragraph':
      return renderLine(block.text);
    case 'list': {
      const items = block.items.slice(0, maxRows).map((item) => `- ${renderLine(item)}`);
      return items.join('\n') + more;
    }
    case 'table': {
      const row = (cells: readonly Inline[]): string => `| ${cells.map(renderCell).join(' | ')} |`;
      const rule = `|${' --- |'.repeat(block.columns.length)}`;
      return [row(block.columns), rule, ...block.rows.slice(0, maxRows).map(row)].join('\n') + more;
    }
    case 'code-block': {
      const text = withoutComments(printable(block.text));
      const fence = fenceFor(text, 3);
      return `${fence}${block.language}\n${text}\n${fence}`;
    }
  }
}

/** At the start of a line, more characters have a meaning. */
function renderLine(inline: Inline): string {
  return renderInline(inline)
    .trimStart()
    .replace(/^([-+=]|#(?!\d))/, '\\$1')
    .replace(/^(\d+)([.)](?:\s|$))/, '$1\\$2');
}

/** A backslash of the text's own must not cancel the one that keeps a bar inside its cell. */
function renderCell(inline: Inline): string {
  return renderInline(inline).replaceAll('\\|', `\\${WORD_JOINER}|`).replaceAll('|', '\\|');
}

type Piece = Exclude<Inline, string | readonly Inline[]> | { kind: 'text'; text: string };

/** Neighbours are joined first: two strings can spell a mention together, and two code spans share their backticks. */
function renderInline(inline: Inline): string {
  return joinNeighbours(joinNeighbours(piecesOf(inline)).flatMap(hideLiveWords))
    .map(renderPiece)
    .join('');
}

function piecesOf(inline: Inline): Piece[] {
  if (typeof inline === 'string') return [{ kind: 'text', text: oneLine(inline) }];
  return isInlineList(inline) ? inline.flatMap(piecesOf) : [{ ...inline, text: oneLine(inline.text) }];
}

function joinNeighbours(pieces: Piece[]): Piece[] {
  const joined: Piece[] = [];
  for (const piece of pieces.filter(({ kind, text }) => text !== '' || kind === 'link')) {
    const last = joined.at(-1);
    if (last?.kind === piece.kind && piece.kind !== 'link') last.text += piece.text;
    else joined.push({ ...piece });
  }
  return joined;
}

// GitHub finds mentions, references and bare links after it has read the escapes. Only a code span hides them.
const LIVE_WORD = /((?<!\S)\S*?(?:@\w|\w@[.-]|#\d|GH-\d|:\/\/|www\.)\S*?(?=[.,:;]?(?:\s|$)))/i;

function hideLiveWords(piece: Piece): Piece[] {
  if (piece.kind !== 'text') return [piece];
  return piece.text.split(LIVE_WORD).map((text, index) => ({ kind: index % 2 === 1 ? 'code' : 'text', text }));
}

function renderPiece(piece: Piece): string {
  switch (piece.kind) {
    case 'text':
      return escapePunctuation(piece.text);
    case 'code':
      return codeSpan(piece.text);
    case 'strong':
      // Asterisks beside a space, on the inside, are only asterisks.
      return piece.text.trim() && `**${renderInline(piece.text.trim())}**`;
    case 'link':
      return `[${renderInline(piece.text)}](${piece.url.replace(/[\s\p{Cc}()<>|\\`]/gu, percentEncode)})`;
    case 'reference':
      return piece.text;
  }
}

function escapePunctuation(text: string): string {
  // An underscore inside a word is no emphasis, and Terraform's names are full of them.
  return text.replace(/[\\`*[\]~$&]|(?<![a-z\d])_|_(?![a-z\d])|!$/gi, '\\$&').replace(/[<>]/g, entity);
}

/** Keeps what looks like a hidden marker out of the stored text too. */
const withoutComments = (text: string): string => text.replaceAll('<!--', `<${WORD_JOINER}!--`);

function codeSpan(raw: string): string {
  const text = withoutComments(raw);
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
