import { groupBy, unique } from '#core/collections';
import { stringOf, type Body, type Comment, type Expression, type HclFile } from '#terraform/hcl/syntax';

/** A name and its value, at any depth of blocks and objects. */
export interface Assignment {
  file: string;
  line: number;
  /** The labels and keys that lead to it. A variable's default goes by the variable's name. */
  keys: string[];
  value: Expression;
  /** The value as it is written. */
  source: string;
  /** The type of its outermost block. Empty outside any. */
  block: string;
  isDefault: boolean;
  /** The plain strings of its block or object, by name. */
  siblings: ReadonlyMap<string, string>;
  /** The `renovate:` comments on its line or the line above. */
  markers: Marker[];
}

export interface Marker extends Comment {
  /** The line that it speaks of. Absent above a line that is commented out. */
  marks: number | undefined;
}

export interface SourceFile {
  path: string;
  text: string;
  body: Body;
  markers: Marker[];
  assignments: Assignment[];
}

// Anchored, so that the marker of a pin that is commented out does not count.
const RENOVATE_COMMENT = /^(#+|\/\/|\/\*)\s*renovate\s*:/;

export function readAssignments(path: string, text: string, parsed: HclFile): SourceFile {
  const markers = markersOf(text, parsed.comments);
  const markersByLine = groupBy(markers, (marker) => marker.marks);
  const assignments: Assignment[] = [];

  function visitEntries(entries: { name: string; value: Expression }[], place: Place): void {
    const siblings = new Map(entries.map(({ name, value }) => [name, stringOf(value) ?? '']));
    for (const { name, value } of entries) visitValue(value, { ...place, keys: [...place.keys, name] }, siblings);
  }

  function visitValue(value: Expression, place: Place, siblings: Assignment['siblings'], header?: number): void {
    if (value.kind === 'object') {
      const entries = value.entries.map((entry) => ({ name: stringOf(entry.key) ?? '', value: entry.value }));
      visitEntries(entries, place);
      return;
    }
    const parts = partsOf(value);
    if (parts) {
      for (const part of parts) visitValue(part, inItem(part, place), siblings);
      return;
    }
    const { line, start, end } = value;
    const own = unique([line, header ?? line]).flatMap((marked) => markersByLine.get(marked) ?? []);
    assignments.push({ file: path, line, ...place, value, source: text.slice(start, end), siblings, markers: own });
  }

  function visitBody(body: Body, keys: string[], outermost = ''): void {
    visitEntries(body.attributes, { keys, block: outermost, isDefault: false });
    for (const block of body.blocks) {
      const inner = [...keys, ...(block.labels.length > 0 ? block.labels : [block.type])];
      if (block.type !== 'variable') visitBody(block, inner, outermost || block.type);
      else {
        for (const { name, value } of block.attributes) {
          if (name === 'default')
            visitValue(value, { keys: inner, block: block.type, isDefault: true }, new Map(), block.line);
        }
      }
    }
  }

  visitBody(parsed, []);
  return { path, text, body: parsed, markers, assignments };
}

type Place = Pick<Assignment, 'keys' | 'block' | 'isDefault'>;

/** The values that a collection holds, or that one is picked from, as in `{ … }[terraform.workspace]`. */
function partsOf(value: Expression): Expression[] | undefined {
  if (value.kind === 'list') return value.items;
  if (value.kind === 'access' && value.of.kind === 'object') return [value.of];
  if (value.kind !== 'call') return undefined;
  if (value.name === 'lookup' && value.args[0]?.kind === 'object') return value.args.toSpliced(1, 1);
  return /^(merge|tomap|tolist|toset)$/.test(value.name) ? value.args : undefined;
}

/** An item of a list has no key, so the name that it gives itself stands in. */
function inItem(item: Expression, place: Place): Place {
  const entries = item.kind === 'object' ? item.entries : [];
  const name = stringOf(entries.find(({ key }) => /^(name|env|environment)$/.test(stringOf(key) ?? ''))?.value);
  return name === undefined ? place : { ...place, keys: [...place.keys, name] };
}

function markersOf(text: string, comments: readonly Comment[]): Marker[] {
  const lines = text.split('\n');
  const isAlone = (comment: Comment): boolean => lines[comment.line - 1]?.trim() === comment.text;
  const markers = comments.filter((comment) => RENOVATE_COMMENT.test(comment.text));

  return markers.map((marker) => {
    if (!isAlone(marker)) return { ...marker, marks: marker.line };
    for (let index = marker.line; index < lines.length; index++) {
      const line = lines[index]?.trim() ?? '';
      if (line !== '' && !/^(#|\/\/|\/\*)/.test(line)) return { ...marker, marks: index + 1 };
      if (/^\/\*|=\s*"/.test(line)) break;
    }
    return { ...marker, marks: undefined };
  });
}

/** The values of `name=ONE,OTHER` in an assignment's markers. */
export function markerList({ markers }: Pick<Assignment, 'markers'>, ...names: string[]): string[] {
  const field = new RegExp(`\\b(?:${names.join('|')})=["']?([\\w./-]+(?:, *[\\w./-]+(?![\\w./=-]))*)`);
  const values = markers.map(({ text }) => field.exec(text)?.[1]).find(Boolean);
  return values?.split(/, */) ?? [];
}

/** The value of `name=VALUE` in an assignment's markers. */
export function markerField(assignment: Pick<Assignment, 'markers'>, ...names: string[]): string | undefined {
  return markerList(assignment, ...names)[0];
}
