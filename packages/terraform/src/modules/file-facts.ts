import { attributesIn, type Outline, type OutlineAttribute } from '../hcl/outline.ts';

/** The little of a module's file that bears on which states there are and what they read. */
export interface FileFacts {
  /** It has a `backend` or `cloud` block. */
  backend: boolean;
  /** The `source` of each `module` block. */
  sources: OutlineAttribute[];
  locals: OutlineAttribute[];
  /** Attributes that may name a file. */
  paths: OutlineAttribute[];
}

/** Functions whose first argument is a path. */
export const FILE_FUNCTION = /^(?:templatefile|file(?:exists|set|md5|sha\d+|base64(?:sha\d+)?)?)$/;

/** Arguments of `archive_file` that are paths, however they are written. */
export const PATH_ARGUMENTS = ['source_dir', 'source_file'];

/** A file with none of these words has no facts. */
export const MAY_HAVE_FACTS = /backend|cloud\b|module|locals|file|source_dir|path\./;

const MAY_NAME_A_FILE = /\b(?:template)?file\w*\s*(?:\(|\/\*)|\bpath\.(?:module|root|cwd)/;

/** An argument such as "policy.json", which the module may hand to `file()`. */
const LOOKS_LIKE_A_FILE = /^"[\w ./-]+\.[A-Za-z]\w*"$/;

export function factsOf(outline: Outline): FileFacts {
  const facts: FileFacts = { backend: false, sources: [], locals: [], paths: [] };
  for (const block of outline.blocks) {
    for (const attribute of block.type === 'module' ? block.attributes : []) {
      if (attribute.name === 'source') facts.sources.push(attribute);
      else if (LOOKS_LIKE_A_FILE.test(attribute.source)) facts.paths.push(attribute);
    }
    if (block.type === 'locals') facts.locals = facts.locals.concat(block.attributes);
    if (block.type === 'terraform') facts.backend ||= block.blocks.some(({ type }) => /^(backend|cloud)$/.test(type));
  }
  for (const attribute of attributesIn(outline)) {
    if (MAY_NAME_A_FILE.test(attribute.source) || PATH_ARGUMENTS.includes(attribute.name)) facts.paths.push(attribute);
  }
  return facts;
}

export function hasFacts({ backend, sources, locals, paths }: FileFacts): boolean {
  return backend || sources.length + locals.length + paths.length > 0;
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
    backend,
    sources: attributes('source', /\bsource"?\s*[=:]\s*("\.\.?\/[^"]*")/),
    locals: [],
    paths: attributes('path', /\b(?:template)?file\w*\(\s*("[^"]*")/).map((found) => ({
      ...found,
      source: `file(${found.source})`,
    })),
  };
}
