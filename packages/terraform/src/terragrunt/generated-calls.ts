import { posix } from 'node:path';
import { isModuleFile } from '../files/kinds.ts';
import {
  evaluate,
  evaluateAttribute,
  isKnown,
  itemsOf,
  stringsOf,
  UNKNOWN,
  type EvalContext,
} from '../hcl/evaluate.ts';
import {
  attributeNamed,
  blocksNamed,
  plainString,
  valueOf,
  type Outline,
  type OutlineAttribute,
} from '../hcl/outline.ts';
import { skim } from '../hcl/skim.ts';
import type { Expression } from '../hcl/syntax.ts';
import { targetOf, type Call } from '../modules/sources.ts';
import type { ConfigContext } from './eval-context.ts';

export interface GeneratedCall extends Call {
  /** The folder of the generated file, from the one that Terraform runs in. */
  folder: string;
}

// The start of a `module` block, in either syntax.
const MODULE_BLOCK = /^[ \t]*module\b(?![ \t]*=)|"module"\s*:/m;

export function generates({ blocks, attributes }: Outline): boolean {
  return blocks.some(({ type }) => type === 'generate') || attributes.some(({ name }) => name === 'generate');
}

/** The local and unknown sources of the `module` blocks that one Terragrunt file generates. */
export async function generatedCalls(context: ConfigContext): Promise<GeneratedCall[]> {
  const calls: GeneratedCall[] = [];
  const add = async (line: number, paths: string[], contents: () => Promise<string[]>): Promise<void> => {
    for (const path of paths.filter((path) => path.endsWith(UNKNOWN) || isModuleFile(path))) {
      const folder = isKnown(path) ? posix.dirname(path) : '.';
      const targets = (await contents()).flatMap(sourcesIn).flatMap((source) => targetOf(source) ?? []);
      for (const target of targets) calls.push({ file: context.file, line, target, folder, writer: 'generate block' });
    }
  };
  for (const block of blocksNamed(context.outline, 'generate')) {
    const [path, contents] = [attributeNamed(block, 'path'), attributeNamed(block, 'contents')];
    if (!path || !contents) continue;
    await add(contents.line, stringsOf(await evaluateAttribute(path, context)), () => contentsOf(contents, context));
  }
  const attribute = attributeNamed(context.outline, 'generate');
  if (!attribute) return calls;
  for (const entry of await itemsOf(await evaluateAttribute(attribute, context))) {
    const item = async (name: string): Promise<string[]> => stringsOf(await itemsOf([entry], [name]));
    await add(attribute.line, await item('path'), () => item('contents'));
  }
  return calls;
}

async function contentsOf(attribute: OutlineAttribute, context: ConfigContext): Promise<string[]> {
  const value = await (attribute.source.startsWith('<<') ? templateOf(attribute.source) : valueOf(attribute));
  return value ? textsOf(value, context) : [UNKNOWN];
}

/** Unlike `evaluate`, this reads files. */
async function textsOf(expression: Expression, context: ConfigContext): Promise<string[]> {
  if (expression.kind === 'conditional') {
    return [...(await textsOf(expression.whenTrue, context)), ...(await textsOf(expression.whenFalse, context))];
  }
  const [first, second] = expression.kind === 'call' ? expression.args : [];
  const name = expression.kind === 'call' ? expression.name : '';
  if (!first || !['file', 'templatefile', 'jsonencode'].includes(name)) {
    return stringsOf(await evaluate(expression, context));
  }
  const values = await evaluate(first, context);
  if (name === 'jsonencode') {
    return values.some((value) => typeof value === 'string' || value.has('module') || value.has(UNKNOWN))
      ? [UNKNOWN]
      : [];
  }
  const texts: string[] = [];
  for (const path of stringsOf(values)) {
    for (const text of await context.textsAt(path)) {
      texts.push(...(second ? await rendered(text, second, context) : [text]));
    }
  }
  return texts;
}

async function rendered(text: string, variables: Expression, context: ConfigContext): Promise<string[]> {
  const template = isKnown(text) ? await templateOf(`<<END_OF_TEMPLATE\n${text}\nEND_OF_TEMPLATE`) : undefined;
  if (!template) return [UNKNOWN];
  const given = await evaluate(variables, context);
  const inner: EvalContext = {
    variable: (name) => itemsOf(given, [name]),
    call: (name, args) => context.call(name, args),
  };
  return stringsOf(await evaluate(template, inner));
}

/** A directive on a line of its own is dropped, so that the blocks inside it count. */
function templateOf(heredoc: string): Promise<Expression | undefined> {
  return valueOf({ name: 'contents', line: 1, source: heredoc.replace(/^[ \t]*%\{[^}\n]*\}[ \t]*\r?\n/gm, '') });
}

/** Unknown text may hold a module, unless it is inside another block. */
function sourcesIn(text: string): string[] {
  if (!MODULE_BLOCK.test(text)) return isKnown(text) || isKnown(outsideBlocks(text)) ? [] : [UNKNOWN];
  const outline = skim(text, 'a generated file');
  if (!outline) return [UNKNOWN];
  return blocksNamed(outline, 'module')
    .flatMap((block) => block.attributes.filter(({ name }) => name === 'source'))
    .map((source) => plainString(source) ?? UNKNOWN);
}

function outsideBlocks(text: string): string {
  let depth = 0;
  return text.replace(/"(?:\\.|[^"\\\n])*"|(?:#|\/\/).*|\/\*[^]*?\*\/|[{}\0]/g, (token) => {
    if (token === '{' || token === '}') depth += token === '{' ? 1 : -1;
    return token === UNKNOWN && depth <= 0 ? token : '';
  });
}
