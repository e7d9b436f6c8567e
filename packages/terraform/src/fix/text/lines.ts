export function startOfLine(text: string, position: number): number {
  return position === 0 ? 0 : text.lastIndexOf('\n', position - 1) + 1;
}

export function indentAt(text: string, position: number): string {
  return /^[ \t]*/.exec(text.slice(startOfLine(text, position)))?.[0] ?? '';
}

/** Whether only white space, or a byte order mark, is in front of it. */
export function startsLine(text: string, position: number): boolean {
  return text.slice(startOfLine(text, position), position).trim() === '';
}

export const widthOf = (text: string): number =>
  /^[ -~]*$/.test(text) ? text.length : [...new Intl.Segmenter().segment(text.replace(/^\uFEFF/, ''))].length;
