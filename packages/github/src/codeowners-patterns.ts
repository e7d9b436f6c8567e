import { escapeRegExp } from '#core/globs';
import { piecesInOrder } from '#core/wildcards';

/** Patterns share a tree of path segments, so a lookup costs little more with thousands of them than with one. */
export interface PatternNode {
  literal: Map<string, PatternNode>;
  wildcard: Map<string, { expression: RegExp; next: PatternNode }>;
  /** What follows a `**`. */
  anyDepth?: PatternNode;
  /** This node is a `**`, and takes any number of segments. */
  repeats: boolean;
  /** The last rule that owns a file of this name, or -1. */
  file: number;
  /** The last rule that owns all below a directory of this name, or -1. */
  contents: number;
}

export function patternNode(repeats = false): PatternNode {
  return { literal: new Map(), wildcard: new Map(), repeats, file: -1, contents: -1 };
}

/** Rules must be added in the order of the file. */
export function addPattern(root: PatternNode, pattern: string, rule: number): void {
  const segments = pattern.split('/').filter(Boolean);
  if (segments.length === 0) return;
  const isRooted = pattern.startsWith('/') || segments.length > 1;
  const isDirectory = pattern.endsWith('/');
  // Unlike in .gitignore, `docs/*` stops at the directory's own files.
  const stopsAtFiles = isRooted && !isDirectory && segments.at(-1) === '*';
  if (segments.at(-1) === '**') segments.push('*');
  if (!isRooted) segments.unshift('**');

  const node = segments.reduce(childFor, root);
  if (!isDirectory) node.file = rule;
  if (!stopsAtFiles) node.contents = rule;
}

function childFor(node: PatternNode, segment: string): PatternNode {
  if (segment === '**') return node.repeats ? node : (node.anyDepth ??= patternNode(true));
  if (!/[*?\\]/.test(segment)) {
    const next = node.literal.get(segment) ?? patternNode();
    node.literal.set(segment, next);
    return next;
  }
  const branch = node.wildcard.get(segment) ?? { expression: segmentExpression(segment), next: patternNode() };
  node.wildcard.set(segment, branch);
  return branch.next;
}

function segmentExpression(segment: string): RegExp {
  const pieces: string[] = [];
  let piece = '';
  for (const token of segment.match(/\\?./gs) ?? []) {
    if (token === '*') pieces.push(piece);
    piece = token === '*' ? '' : piece + (token === '?' ? '.' : escapeRegExp(token.slice(-1)));
  }
  return piecesInOrder([...pieces, piece]);
}

/** The last rule that matches a file, or -1. */
export function lastMatch(root: PatternNode, file: string): number {
  const segments = file.split('/');
  let last = -1;
  let nodes = new Set([root]);
  for (const [index, segment] of segments.entries()) {
    nodes = step(nodes, segment);
    for (const node of nodes) last = Math.max(last, index === segments.length - 1 ? node.file : node.contents);
  }
  return last;
}

function step(nodes: Set<PatternNode>, segment: string): Set<PatternNode> {
  const reached = new Set<PatternNode>();
  for (const node of nodes) {
    // A `**` may take no segment at all, so it joins the nodes that this loop is still to visit.
    if (node.anyDepth) nodes.add(node.anyDepth);
    if (node.repeats) reached.add(node);
    const literal = node.literal.get(segment);
    if (literal) reached.add(literal);
    for (const { expression, next } of node.wildcard.values()) if (expression.test(segment)) reached.add(next);
  }
  return reached;
}
