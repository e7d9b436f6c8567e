import { styleText } from 'node:util';
import { isEmpty, isInlineList, type Block, type Inline } from './document.ts';
import { printable } from './log.ts';

/** Renders for a terminal or a log. */
export function toTerminal(blocks: readonly Block[], { color = false }: { color?: boolean } = {}): string {
  const bold = (text: string): string => (color ? styleText('bold', text) : text);
  const render = (block: Block): string => {
    switch (block.kind) {
      case 'heading':
        return bold(plainText(block.text));
      case 'paragraph':
        return plainText(block.text);
      case 'list':
        return block.items.map((item) => `  - ${plainText(item)}`).join('\n');
      case 'table': {
        const header = block.columns.map((column) => plainText(column).toUpperCase());
        const [first = '', ...rest] = aligned([header, ...block.rows.map((row) => row.map(plainText))]);
        return [bold(first), ...rest].join('\n');
      }
      case 'code-block':
        return printable(block.text).replace(/^(?=.)/gm, '    ');
    }
  };
  return blocks
    .filter((block) => !isEmpty(block))
    .map(render)
    .join('\n\n');
}

function plainText(inline: Inline): string {
  if (typeof inline === 'string') return printable(inline.replaceAll('\n', ' '));
  if (isInlineList(inline)) return inline.map(plainText).join('');
  return plainText(inline.kind === 'link' ? `${inline.text} (${inline.url})` : inline.text);
}

function aligned(rows: string[][]): string[] {
  const widths: number[] = [];
  for (const row of rows) row.forEach((cell, column) => (widths[column] = Math.max(widths[column] ?? 0, cell.length)));
  return rows.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths[column] ?? 0))
      .join('  ')
      .trimEnd(),
  );
}
