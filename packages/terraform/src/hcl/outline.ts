import { memoized } from '#core/memoized';
import { HclSyntaxError } from './grammar.ts';
import { parseFile } from '../modules/parse-file.ts';
import { parseHcl } from './parse.ts';
import { skim } from './skim.ts';
import type { Body, Expression } from './syntax.ts';

/** A file's blocks and attributes. Values stay text until someone asks, and few are ever asked for. */
export interface Outline {
  attributes: OutlineAttribute[];
  blocks: OutlineBlock[];
}

export interface OutlineBlock extends Outline {
  type: string;
  labels: string[];
  line: number;
}

export interface OutlineAttribute {
  name: string;
  line: number;
  source: string;
  /** Present where the whole file was parsed. */
  parsed?: Expression;
}

/** With `thorough`, the grammar checks every value too. Rejects with `HclSyntaxError`. */
export async function readOutline(text: string, file: string, thorough = false): Promise<Outline> {
  const skimmed = thorough || file.endsWith('.json') ? undefined : skim(text, file);
  return skimmed ?? outlineOf(await parseFile(text, file), text);
}

function outlineOf(body: Body, text: string): Outline {
  return {
    attributes: body.attributes.map(({ name, line, value }) => ({
      name,
      line,
      source: text.slice(value.start, value.end),
      parsed: value,
    })),
    blocks: body.blocks.map(({ type, labels, line, ...inner }) => ({ type, labels, line, ...outlineOf(inner, text) })),
  };
}

/** The value, if it is a string with nothing to unescape or compute. Never needs the grammar. */
export function plainString({ source }: OutlineAttribute): string | undefined {
  return /^"[^"\\$%]*"$/.test(source) ? source.slice(1, -1) : undefined;
}

// Thousands of states spell the same value the same way.
const parseValue = memoized(async (source: string): Promise<Expression | undefined> => {
  try {
    return (await parseHcl(`a = ${source}\n`, 'a value')).attributes[0]?.value;
  } catch (error) {
    if (error instanceof HclSyntaxError) return undefined;
    throw error;
  }
});

/** Undefined for a value that does not parse. Take lines from `lineOf`, and no offsets. */
export async function valueOf(attribute: OutlineAttribute): Promise<Expression | undefined> {
  const value = plainString(attribute);
  if (attribute.parsed || value === undefined) return attribute.parsed ?? parseValue(attribute.source);
  return { kind: 'literal', value, start: 0, end: 0, line: 1 };
}

export function lineOf(attribute: OutlineAttribute, part: Expression): number {
  return attribute.parsed ? part.line : attribute.line + part.line - 1;
}

/** The attributes of an outline and of its blocks at any depth. */
export function attributesIn(outline: Outline, found: OutlineAttribute[] = []): OutlineAttribute[] {
  for (const attribute of outline.attributes) found.push(attribute);
  for (const block of outline.blocks) attributesIn(block, found);
  return found;
}

export function attributeNamed(outline: Outline, name: string): OutlineAttribute | undefined {
  return outline.attributes.find((attribute) => attribute.name === name);
}

export function blocksNamed(outline: Outline, type: string): OutlineBlock[] {
  return outline.blocks.filter((block) => block.type === type);
}
