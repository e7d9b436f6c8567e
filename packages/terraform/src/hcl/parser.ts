import type { Parser } from 'web-tree-sitter';
import { memoized, once } from '#core/memoized';
import { loadGrammar, withSyntaxTree } from './grammar.ts';
import { parseJson } from './json.ts';
import { parseNative } from './native.ts';
import { skim } from './skim.ts';
import { HclSyntaxError, type Attribute, type Body, type Expression, type HclFile } from './syntax.ts';
import { jsonTokens, nativeTokens, type Token } from './tokens.ts';

const PREFIX = 'a = ';

/** Reads Terraform, OpenTofu and Terragrunt files, in native or JSON syntax, into the one tree of `syntax.ts`. */
export class HclParser {
  static readonly load = once(async () => new HclParser(await loadGrammar()));
  readonly #grammar: Parser;

  private constructor(grammar: Parser) {
    this.#grammar = grammar;
  }

  /** In the syntax that the file's name calls for. Throws an `HclSyntaxError`. */
  parse(text: string, file: string): HclFile {
    return file.endsWith('.json')
      ? parseJson(text, file, (source) => this.#parseValue(source))
      : this.parseNative(text, file);
  }

  parseNative(text: string, file: string): HclFile {
    return parseNative(this.#grammar, text, file);
  }

  /** The fast path for thousands of files of which few values matter. Undefined where it takes `parse`. */
  skim(text: string, file: string): Body | undefined {
    return file.endsWith('.json') ? undefined : skim(text, file, this.readValue);
  }

  /** What is left of a file that parses, once its comments and layout are gone. */
  tokens(text: string, file: string): Token[] {
    if (file.endsWith('.json')) return jsonTokens(text);
    return withSyntaxTree(this.#grammar, { text, file }, (root) => nativeTokens(root, text));
  }

  /** The value of a source that ends at `end` and starts on `line`. */
  readonly readValue = ({ source, end, line }: Pick<Attribute, 'source' | 'end' | 'line'>): Expression => {
    const start = end - source.length;
    if (/^"[^"\\$%\n]*"$/.test(source)) return { start, end, line, kind: 'literal', value: source.slice(1, -1) };
    const value = this.#sharedValue(source);
    return value ? moved(value, start - PREFIX.length, line - 1) : { start, end, line, kind: 'invalid' };
  };

  // Thousands of states spell the same value the same way.
  readonly #sharedValue = memoized((source: string) => this.#parseValue(source));

  #parseValue(source: string): Expression | undefined {
    try {
      return this.parseNative(`${PREFIX}${source}\n`, 'a value').attributes[0]?.value;
    } catch (error) {
      if (error instanceof HclSyntaxError) return undefined;
      throw error;
    }
  }
}

/** A copy of a node, with every span in it moved. */
function moved<Node>(node: Node, characters: number, lines: number): Node {
  if (typeof node !== 'object' || node === null) return node;
  if (Array.isArray(node)) return node.map((item: unknown) => moved(item, characters, lines)) as Node;
  const copy = { ...node } as Record<string, unknown>;
  for (const key in copy) {
    const shift = key === 'line' ? lines : key === 'start' || key === 'end' ? characters : undefined;
    copy[key] = shift === undefined ? moved(copy[key], characters, lines) : Number(copy[key]) + shift;
  }
  return copy as Node;
}

export async function parseFile(text: string, file: string): Promise<HclFile> {
  return (await HclParser.load()).parse(text, file);
}

/** For text in native syntax, whatever the name of its file. */
export async function parseHcl(text: string, file: string): Promise<HclFile> {
  return (await HclParser.load()).parseNative(text, file);
}
