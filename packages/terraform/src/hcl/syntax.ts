import { UserError } from '#core/errors';

/** A stretch of a file's text, by string index. Lines count from 1. */
export interface Span {
  start: number;
  end: number;
  line: number;
}

export type Expression = Span &
  (
    | { kind: 'literal'; value: string | number | boolean | null }
    /** A string or heredoc with `${…}` or `%{…}` in it. */
    | { kind: 'template'; parts: Expression[] }
    /** `local.a["b"]` has the path `local`, `a`, `b`. */
    | { kind: 'reference'; path: string[] }
    /** Any other `x.name` or `x[key]`. */
    | { kind: 'access'; of: Expression; key: Expression }
    | { kind: 'call'; name: string; args: Expression[] }
    | { kind: 'list'; items: Expression[] }
    | { kind: 'object'; entries: ObjectEntry[] }
    | { kind: 'conditional'; condition: Expression; whenTrue: Expression; whenFalse: Expression }
    /** Operators, `for`, splats and directives: we only look inside them. */
    | { kind: 'other'; children: Expression[] }
    /** A value that does not parse. Only a skimmed file has one: the full parser rejects the file. */
    | { kind: 'invalid' }
  );

export interface ObjectEntry {
  /** A bare name is a string literal here, as it is to Terraform. */
  key: Expression;
  value: Expression;
}

/** Starts at its name. */
export interface Attribute extends Span {
  name: string;
  /** The value as it is written. It ends where the attribute does. */
  source: string;
  value: Expression;
}

export interface Body {
  attributes: Attribute[];
  blocks: Block[];
}

export interface Block extends Span, Body {
  type: string;
  labels: string[];
}

export interface Comment extends Span {
  text: string;
}

export interface HclFile extends Body {
  comments: Comment[];
}

export function attributeNamed(body: Body, name: string): Attribute | undefined {
  return body.attributes.find((attribute) => attribute.name === name);
}

export function attributeOf(body: Body, name: string): Expression | undefined {
  return attributeNamed(body, name)?.value;
}

/** The attributes of a body and of its blocks at any depth. */
export function attributesIn(body: Body, found: Attribute[] = []): Attribute[] {
  for (const attribute of body.attributes) found.push(attribute);
  for (const block of body.blocks) attributesIn(block, found);
  return found;
}

export function blocksOf(body: Body, type: string): Block[] {
  return body.blocks.filter((block) => block.type === type);
}

export function entryOf(object: Expression | undefined, name: string): Expression | undefined {
  return object?.kind === 'object' ? object.entries.find(({ key }) => stringOf(key) === name)?.value : undefined;
}

/** The value of a plain string. Anything computed gives undefined. */
export function stringOf(expression: Expression | undefined): string | undefined {
  return expression?.kind === 'literal' && typeof expression.value === 'string' ? expression.value : undefined;
}

export function childrenOf(expression: Expression): Expression[] {
  switch (expression.kind) {
    case 'literal':
    case 'reference':
    case 'invalid':
      return [];
    case 'template':
      return expression.parts;
    case 'access':
      return [expression.of, expression.key];
    case 'call':
      return expression.args;
    case 'list':
      return expression.items;
    case 'object':
      return expression.entries.flatMap(({ key, value }) => [key, value]);
    case 'conditional':
      return [expression.condition, expression.whenTrue, expression.whenFalse];
    case 'other':
      return expression.children;
  }
}

export function* withDescendants(expression: Expression): Generator<Expression> {
  yield expression;
  for (const child of childrenOf(expression)) yield* withDescendants(child);
}

export class HclSyntaxError extends UserError {}

export interface SourceText {
  text: string;
  file: string;
}
