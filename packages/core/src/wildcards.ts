/**
 * Matches text made of these pieces, in order, with anything between them. Each piece is the source of a regular
 * expression of fixed length. A piece once found is never looked for again, so many stars cannot make matching slow.
 */
export function piecesInOrder([first = '', ...rest]: readonly string[]): RegExp {
  const last = rest.pop();
  const middle = rest.map((piece, index) => `(?=(.*?${piece}))(?:\\${index + 1})`);
  return new RegExp(`^${first}${middle.join('')}${last === undefined ? '' : `.*${last}`}$`, 's');
}
