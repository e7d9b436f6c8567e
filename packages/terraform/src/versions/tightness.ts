/** How little a pin leaves to whatever is released next. Less than before is unpinning. */
const [OPEN, BOUNDED, EXACT] = [0, 1, 2];

/** `~> 17` is open, as it is for a module. A provider's is bounded once `joinConstraints` has spelled it `~> 17.0`. */
export function tightnessOf(constraint = ''): number {
  const terms = constraint.split(',').map((term) => term.replaceAll(' ', ''));
  if (terms.some((term) => /^=?v?\d/.test(term))) return EXACT;
  return terms.some((term) => /^(<|~>v?\d+\.)/.test(term)) ? BOUNDED : OPEN;
}

/** Only the remote knows a tag from a branch. One with no digit, such as `main`, is taken for a branch. */
export function tightnessOfRef(ref: string): number {
  return /\d/.test(ref) ? EXACT : OPEN;
}

/** Version managers take `1.9` for its newest patch, and words such as `latest` for more. */
export function tightnessOfTool(version = ''): number {
  if (/^\d+\.\d+\.\d/.test(version)) return EXACT;
  return /^\d/.test(version) ? BOUNDED : OPEN;
}
