/** Replaces `text.slice(start, end)`. */
export interface TextEdit {
  start: number;
  end: number;
  text: string;
}

/** The new content of a file, named from the repository's root. */
export interface FileEdit {
  path: string;
  text: string;
}

/** Applies edits that do not overlap, leaving every other character as it was. */
export function applyEdits(text: string, edits: readonly TextEdit[]): string {
  let result = '';
  let position = 0;
  for (const edit of edits.toSorted((a, b) => a.start - b.start)) {
    if (edit.start < position) throw new Error('Two edits overlap.');
    result += text.slice(position, edit.start) + edit.text;
    position = edit.end;
  }
  return result + text.slice(position);
}

export function insertAt(position: number, text: string): TextEdit {
  return { start: position, end: position, text };
}

export function endOfLine(text: string, position: number): number {
  return position + text.slice(position).search(/\r?\n|$/);
}

/** The line end that a file uses. */
export function lineBreakOf(text: string): string {
  return /\r?\n/.exec(text)?.[0] ?? '\n';
}
