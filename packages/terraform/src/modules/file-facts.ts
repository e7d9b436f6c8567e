import { attributeNamed, attributesIn, blocksNamed, type Outline, type OutlineAttribute } from '../hcl/outline.ts';
import { HINT_ARGUMENTS, PATH_ARGUMENTS } from './path-uses.ts';

/** The little of a module's file that bears on which states there are and what they read. */
export interface FileFacts {
  /** Its `backend` or `cloud` block. Only a `backend` can be `empty`. */
  backend?: 'empty' | 'configured';
  /** The `source` of each `module` block, also of one in a test's `run`. */
  sources: OutlineAttribute[];
  locals: OutlineAttribute[];
  /** Attributes that may name a file. */
  paths: OutlineAttribute[];
}

/** A file with none of these has no facts. */
export const MAY_HAVE_FACTS = /backend|cloud\b|module|locals|file|source_dir|chart|path\.|"\.\.?\/|\$\{local\./;

const MAY_NAME_A_FILE =
  /\b(?:template)?file\w*\s*(?:\(|\/\*)|\bpath\.(?:module|root|cwd)|"\.\.?\/|\$\{local\.[\w.-]+\}\//;

/** A module may hand an argument such as "policy.json", or `code_dir = "src"`, to `file()` and its kin. */
function isPathForModule({ name, source }: OutlineAttribute): boolean {
  return /^"[\w ./-]+"$/.test(source) && (/\.[A-Za-z]\w*"$/.test(source) || /(dir|directory|folder|path)$/.test(name));
}

export function factsOf(outline: Outline): FileFacts {
  const facts: FileFacts = { backend: undefined, sources: [], locals: [], paths: [] };
  for (const block of outline.blocks) {
    if (block.type === 'locals') facts.locals = facts.locals.concat(block.attributes);
    if (block.type === 'terraform') facts.backend ??= backendIn(block);
    if (block.type === 'run') {
      facts.sources.push(...blocksNamed(block, 'module').flatMap((call) => attributeNamed(call, 'source') ?? []));
    }
    const isModule = block.type === 'module';
    for (const attribute of attributesIn(block)) {
      if (isModule && attribute.name === 'source') facts.sources.push(attribute);
      else if (mayNameAFile(attribute) || (isModule && isPathForModule(attribute))) facts.paths.push(attribute);
    }
  }
  return facts;
}

function mayNameAFile({ name, source }: OutlineAttribute): boolean {
  return MAY_NAME_A_FILE.test(source) || PATH_ARGUMENTS.includes(name) || HINT_ARGUMENTS.includes(name);
}

function backendIn(terraform: Outline): FileFacts['backend'] {
  const block = terraform.blocks.find(({ type }) => type === 'backend' || type === 'cloud');
  return block && (block.type === 'backend' && attributesIn(block).length === 0 ? 'empty' : 'configured');
}

export function hasFacts({ backend, sources, locals, paths }: FileFacts): boolean {
  return backend !== undefined || sources.length + locals.length + paths.length > 0;
}

/** A file that does not parse still shows whether its directory is a state, and most of what it reads. */
export function guessFacts(text: string): FileFacts {
  const attributes = (name: string, pattern: RegExp): OutlineAttribute[] =>
    text.split('\n').flatMap((content, index) => {
      const source = pattern.exec(content)?.[1];
      return source === undefined ? [] : { name, line: index + 1, source };
    });
  // Without its zero bytes, UTF-16 is legible enough for this.
  const backend = /^[^#\n]*\b(?:backend"?[ \t:{]*"|cloud"?[ \t:]*\{)/m.test(text.replaceAll('\0', ''));
  return {
    backend: backend ? 'configured' : undefined,
    sources: attributes('source', /\bsource"?\s*[=:]\s*("[^"]*"|\S+)/),
    locals: [],
    paths: attributes('path', /\b(?:template)?file\w*\(\s*("[^"]*")/).map((found) => ({
      ...found,
      source: `file(${found.source})`,
    })),
  };
}
