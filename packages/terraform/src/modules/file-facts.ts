import { localsIn } from '../hcl/locals.ts';
import type { HclParser } from '../hcl/parser.ts';
import { attributeNamed, attributesIn, blocksOf, type Attribute, type Body } from '../hcl/syntax.ts';
import { HINT_ARGUMENTS, PATH_ARGUMENTS } from './path-uses.ts';

/** The little of a module's file that bears on which states there are and what they read. */
export interface FileFacts {
  /** Its `backend` or `cloud` block. Only a `backend` can be `empty`. */
  backend?: 'empty' | 'configured';
  /** The `source` of each `module` block, also of one in a test's `run`. */
  sources: Attribute[];
  locals: Attribute[];
  /** Attributes that may name a file. */
  paths: Attribute[];
}

/** A file with none of these has no facts. */
export const MAY_HAVE_FACTS = /backend|cloud\b|module|locals|file|source_dir|chart|path\.|"\.\.?\/|\$\{local\./;

const MAY_NAME_A_FILE =
  /\b(?:template)?file\w*\s*(?:\(|\/\*)|\bpath\.(?:module|root|cwd)|"\.\.?\/|\$\{local\.[\w.-]+\}\//;

/** A module may hand an argument such as "policy.json", or `code_dir = "src"`, to a function such as `file()`. */
function isPathForModule({ name, source }: Attribute): boolean {
  return /^"[\w ./-]+"$/.test(source) && (/\.[A-Za-z]\w*"$/.test(source) || /(dir|directory|folder|path)$/.test(name));
}

export function factsOf(body: Body): FileFacts {
  const facts: FileFacts = { backend: undefined, sources: [], locals: localsIn(body), paths: [] };
  for (const block of body.blocks) {
    if (block.type === 'terraform') facts.backend ??= backendIn(block);
    if (block.type === 'run') {
      facts.sources.push(...blocksOf(block, 'module').flatMap((call) => attributeNamed(call, 'source') ?? []));
    }
    const isModule = block.type === 'module';
    for (const attribute of attributesIn(block)) {
      if (isModule && attribute.name === 'source') facts.sources.push(attribute);
      else if (mayNameAFile(attribute) || (isModule && isPathForModule(attribute))) facts.paths.push(attribute);
    }
  }
  return facts;
}

function mayNameAFile({ name, source }: Attribute): boolean {
  return MAY_NAME_A_FILE.test(source) || PATH_ARGUMENTS.includes(name) || HINT_ARGUMENTS.includes(name);
}

function backendIn(terraform: Body): FileFacts['backend'] {
  const block = terraform.blocks.find(({ type }) => type === 'backend' || type === 'cloud');
  return block && (block.type === 'backend' && attributesIn(block).length === 0 ? 'empty' : 'configured');
}

export function hasFacts({ backend, sources, locals, paths }: FileFacts): boolean {
  return backend !== undefined || sources.length + locals.length + paths.length > 0;
}

/** A file that does not parse still shows whether its directory is a state, and most of what it reads. */
export function guessFacts(text: string, parser: HclParser): FileFacts {
  const attributes = (name: string, pattern: RegExp, spell = (found: string): string => found): Attribute[] =>
    text.split('\n').flatMap((content, index) => {
      const found = pattern.exec(content)?.[1];
      if (found === undefined) return [];
      const attribute = { name, source: spell(found), start: 0, end: spell(found).length, line: index + 1 };
      return { ...attribute, value: parser.readValue(attribute) };
    });
  // Without its zero bytes, UTF-16 is legible enough for this.
  const backend = /^[^#\n]*\b(?:backend"?[ \t:{]*"|cloud"?[ \t:]*\{)/m.test(text.replaceAll('\0', ''));
  return {
    backend: backend ? 'configured' : undefined,
    sources: attributes('source', /\bsource"?\s*[=:]\s*("[^"]*"|\S+)/),
    locals: [],
    paths: attributes('path', /\b(?:template)?file\w*\(\s*("[^"]*")/, (path) => `file(${path})`),
  };
}

/** The files of one directory that have facts. */
export interface ModuleFacts {
  directory: string;
  files: { file: string; facts: FileFacts }[];
}
