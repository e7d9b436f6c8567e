import { isDeepStrictEqual } from 'node:util';
import { isMap, isNode, isScalar, parse, parseAllDocuments, type Document, type Node, type YAMLMap } from 'yaml';
import { applyEdits, type TextEdit } from '#core/edits';
import { withoutBom } from '#core/files';
import { isMapping, type Mapping } from '../yaml.ts';
import type { NodePath } from './applications.ts';

interface Field {
  key: Node;
  value: Node;
}

/**
 * The file with `kustomize.version` set in these sources and every other byte kept. Undefined if that cannot be done,
 * as when an anchor would carry the edit somewhere else.
 */
export function withVersion(original: string, sources: readonly NodePath[], version: string): string | undefined {
  const text = withoutBom(original);
  const documents = parseAll(text);
  const edits = sources.flatMap(([number, ...keys]) => {
    const source = documents[number]?.getIn(keys, true);
    return (isMap(source) && editSource(text, source, version)) || [];
  });
  const edited = applyEdits(text, edits);

  const expected = dataOf(documents);
  if (!expected) return undefined;
  for (const at of sources) {
    const source = at.reduce<unknown>((parent, key) => (parent as Mapping | undefined)?.[key], expected);
    if (!isMapping(source)) return undefined;
    source.kustomize = { ...(isMapping(source.kustomize) && source.kustomize), version };
  }
  const bom = original.slice(0, original.length - text.length);
  return isDeepStrictEqual(dataOf(parseAll(edited)), expected) ? bom + edited : undefined;
}

function parseAll(text: string): Document[] {
  return parseAllDocuments(text, { merge: true, logLevel: 'silent' });
}

/** With aliases written out as copies, so that changing one place changes no other. */
function dataOf(documents: Document[]): unknown {
  if (documents.some(({ errors }) => errors.length > 0)) return undefined;
  try {
    return JSON.parse(JSON.stringify(documents));
  } catch {
    // Its aliases are circular, or expand without bound.
    return undefined;
  }
}

function editSource(text: string, source: YAMLMap, version: string): TextEdit | undefined {
  const path = fieldOf(source, 'path');
  if (!path) return undefined;
  const isJson = source.flow === true && text[startOf(path.key)] === '"';
  const key = (name: string): string => (isJson ? `"${name}"` : name);
  const value = isJson || needsQuotes(version) ? `"${version}"` : version;
  const pin = `${key('version')}: ${value}`;
  const indent = ' '.repeat(columnOf(text, path.key));
  const kustomize = fieldOf(source, 'kustomize');

  if (!kustomize) {
    if (source.flow) return insertAt(endOf(path.value), `, ${key('kustomize')}: { ${pin} }`);
    return linesAfter(text, path.value, [`${indent}kustomize:`, indent + indentStep(text) + pin]);
  }
  if (isMap(kustomize.value)) {
    const current = fieldOf(kustomize.value, 'version')?.value;
    if (!current) return prepend(text, kustomize.value, pin);
    if (isScalar(current) && current.value === version) return undefined;
    const [quote] = /^["']/.exec(text.charAt(startOf(current))) ?? [];
    return replace(text, current, quote ? quote + version + quote : value);
  }
  if (!isBlank(kustomize.value) || source.flow) return replace(text, kustomize.value, `{ ${pin} }`);
  return linesAfter(text, kustomize.key, [indent + indentStep(text) + pin]);
}

/** Kubernetes reads YAML 1.1, where `5.10` is a number and `on` is true. */
function needsQuotes(version: string): boolean {
  return /^[\d_]/.test(version) || parse(version, { version: '1.1' }) !== version;
}

function fieldOf(map: YAMLMap, name: string): Field | undefined {
  const { key, value } = map.items.find((pair) => isScalar(pair.key) && pair.key.value === name) ?? {};
  return isNode(key) && isNode(value) ? { key, value } : undefined;
}

function prepend(text: string, map: YAMLMap, entry: string): TextEdit {
  if (map.flow) return insertAt(startOf(map) + 1, map.items.length > 0 ? `${entry}, ` : entry);
  return insertAt(startOf(map), entry + lineBreakOf(text) + ' '.repeat(columnOf(text, map)));
}

function replace(text: string, node: Node, value: string): TextEdit {
  if (!isBlank(node)) return { start: startOf(node), end: endOf(node), text: value };
  return insertAt(text.lastIndexOf(':', startOf(node)) + 1, ` ${value}`);
}

/** Adds lines below the one on which a node ends, and so after any comment there. */
function linesAfter(text: string, node: Node, lines: string[]): TextEdit {
  const last = text.slice(0, endOf(node)).trimEnd().length;
  const lineEnd = last + text.slice(last).search(/\r?\n|$/);
  return insertAt(lineEnd, lines.map((line) => lineBreakOf(text) + line).join(''));
}

const startOf = (node: Node): number => node.range?.[0] ?? 0;
const endOf = (node: Node): number => node.range?.[1] ?? 0;
const isBlank = (node: Node): boolean => startOf(node) === endOf(node);
const columnOf = (text: string, node: Node): number => startOf(node) - text.lastIndexOf('\n', startOf(node)) - 1;
const insertAt = (position: number, text: string): TextEdit => ({ start: position, end: position, text });
const lineBreakOf = (text: string): string => (text.includes('\r\n') ? '\r\n' : '\n');

/** By how much the file indents a mapping, going by what follows `spec:`. */
function indentStep(text: string): string {
  return /^( *)spec: *\r?\n\1( +)\w/m.exec(text)?.[2] ?? '  ';
}
