// ncc copies these files intact only if its older parser can read this module, so keep the syntax here plain.
import { readFileSync } from 'node:fs';

export function readRuntime(): Buffer {
  return readFileSync(new URL('../../../../node_modules/web-tree-sitter/web-tree-sitter.wasm', import.meta.url));
}

export function readGrammar(): Buffer {
  return readFileSync(
    new URL('../../../../node_modules/@tree-sitter-grammars/tree-sitter-hcl/tree-sitter-hcl.wasm', import.meta.url),
  );
}
