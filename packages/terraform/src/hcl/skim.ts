import { checkNesting } from '#core/limits';
import type { Attribute, Block, Body, Expression, Span } from './syntax.ts';

const BLANKS = /(?:\s+|(?:#|\/\/)[^\n]*|\/\*[^]*?\*\/)*/y;
const BLANKS_IN_LINE = /(?:[ \t]+|\/\*[^]*?\*\/)*/y;
const NAME = /[A-Za-z_][\w-]*/y;
const LABEL = /[A-Za-z_][\w-]*|"[^"\\\n$%]*"/y;
const IN_EXPRESSION = /[(){}[\]"\n#]|\/[/*]|<<-?[\w-]+\r?\n|[=!<>]?=>?/g;
const IN_STRING = /\\.|\$\$\{|%%\{|[$%]\{|["\n]/g;
const CLOSERS: Partial<Record<string, string>> = { '(': ')', '[': ']', '{': '}' };

class NotSure extends Error {}

/** Gives the value of an attribute from its source. */
export type ValueReader = (attribute: Omit<Attribute, 'value'>) => Expression;

/**
 * Gives the tree that the grammar would, many times faster, by parsing a value only when it is asked for.
 * Undefined when the file is malformed or unusual: then the grammar decides.
 */
export function skim(text: string, file: string, readValue: ValueReader): Body | undefined {
  try {
    return new Skimmer(text, file, readValue).body(0);
  } catch (error) {
    if (error instanceof NotSure) return undefined;
    throw error;
  }
}

/** Refuses a file that is nested past the limit. */
export function checkDepth(text: string, file: string): void {
  skim(text, file, ({ start, end, line }) => ({ kind: 'invalid', start, end, line }));
}

class SkimmedAttribute implements Attribute {
  readonly name: string;
  readonly source: string;
  readonly start: number;
  readonly end: number;
  readonly line: number;
  #value: Expression | ValueReader;

  constructor(name: string, source: string, { start, end, line }: Span, readValue: ValueReader) {
    [this.name, this.source, this.start, this.end, this.line] = [name, source, start, end, line];
    this.#value = readValue;
  }

  get value(): Expression {
    return typeof this.#value === 'function' ? (this.#value = this.#value(this)) : this.#value;
  }
}

class Skimmer {
  readonly #readValue: ValueReader;
  readonly #text: string;
  readonly #file: string;
  #position = 0;
  #line = 1;
  #lineEnd: number;

  constructor(text: string, file: string, readValue: ValueReader) {
    this.#readValue = readValue;
    this.#text = text;
    this.#file = file;
    this.#lineEnd = text.indexOf('\n');
  }

  body(depth: number): Body {
    const body: Body = { attributes: [], blocks: [] };
    while (this.#nextAfter(BLANKS) !== (depth === 0 ? undefined : '}')) {
      const span = { start: this.#position, end: 0, line: this.#currentLine() };
      const name = this.#take(NAME);
      if (this.#nextAfter(BLANKS_IN_LINE) === '=') body.attributes.push(this.#attribute(name, span, depth));
      else body.blocks.push(this.#block(name, span, depth + 1));
    }
    return body;
  }

  #block(type: string, { start, line }: Span, depth: number): Block {
    checkNesting(depth, this.#file, line);
    const labels: string[] = [];
    while (this.#nextAfter(BLANKS_IN_LINE) !== '{') labels.push(this.#take(LABEL).replaceAll('"', ''));
    this.#position++;
    const { attributes, blocks } = this.body(depth);
    return { start, end: ++this.#position, line, type, labels, attributes, blocks };
  }

  #attribute(name: string, span: Span, depth: number): Attribute {
    const start = ++this.#position;
    this.#expression(undefined, depth);
    const written = this.#text.slice(start, this.#position).trimEnd();
    const source = written.trimStart();
    if (source === '' || ',.?:+&|/'.includes(source.slice(-1)) || source.startsWith('/*')) throw new NotSure();
    span.end = start + written.length;
    return new SkimmedAttribute(name, source, span, this.#readValue);
  }

  /** Moves past `closer` or, with none, up to the end of an attribute's value. */
  #expression(closer: string | undefined, depth: number): void {
    checkNesting(depth, this.#file, this.#line);
    for (;;) {
      const token = this.#find(IN_EXPRESSION);
      const inner = CLOSERS[token];
      if (token === closer) return;
      if (closer === undefined && ['', '\n', '#', '//', '}'].includes(token)) {
        this.#position -= token.length;
        return;
      }
      if (inner) this.#expression(inner, depth + 1);
      else if (token === '"') this.#string(depth);
      else if (token.startsWith('<<')) this.#heredoc(token.replace(/^<<-?/, '').trim());
      else if (token === '#' || token === '//') this.#moveTo('\n');
      else if (token === '/*') this.#moveTo('*/', 2);
      else if (token === '=' ? closer !== '}' : ')]}'.includes(token)) throw new NotSure();
    }
  }

  #string(depth: number): void {
    for (let token = this.#find(IN_STRING); token !== '"'; token = this.#find(IN_STRING)) {
      if (token === '' || token === '\n') throw new NotSure();
      if (token === '${' || token === '%{') this.#expression('}', depth + 1);
    }
  }

  #heredoc(marker: string): void {
    if (this.#find(new RegExp(String.raw`^[ \t]*${marker}[ \t]*$`, 'gm')) === '') throw new NotSure();
  }

  #nextAfter(blanks: RegExp): string | undefined {
    this.#skip(blanks);
    return this.#text[this.#position];
  }

  #skip(pattern: RegExp): void {
    pattern.lastIndex = this.#position;
    if (pattern.test(this.#text)) this.#position = pattern.lastIndex;
  }

  #take(pattern: RegExp): string {
    const start = this.#position;
    this.#skip(pattern);
    if (this.#position === start) throw new NotSure();
    return this.#text.slice(start, this.#position);
  }

  /** Moves past the next match. At the end of the file that is the empty string. */
  #find(pattern: RegExp): string {
    pattern.lastIndex = this.#position;
    const token = pattern.exec(this.#text)?.[0];
    this.#position = token === undefined ? this.#text.length : pattern.lastIndex;
    return token ?? '';
  }

  #moveTo(end: string, beyond = 0): void {
    const found = this.#text.indexOf(end, this.#position);
    if (found < 0) throw new NotSure();
    this.#position = found + beyond;
  }

  #currentLine(): number {
    for (; this.#lineEnd >= 0 && this.#lineEnd < this.#position; this.#line++) {
      this.#lineEnd = this.#text.indexOf('\n', this.#lineEnd + 1);
    }
    return this.#line;
  }
}
