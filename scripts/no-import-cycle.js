// An ESLint rule. Those of plugins pass over imports of types, which tie files together just as much.
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import ts from 'typescript';

const ROOT = path.join(import.meta.dirname, '..');
const imports = new Map();

function resolve(from, specifier) {
  const [, name, file] = /^#(\w+)\/(.*)/.exec(specifier) ?? [];
  if (name) return path.join(ROOT, 'packages', name, 'src', `${file}.ts`);
  return specifier.startsWith('.') ? path.resolve(path.dirname(from), specifier) : undefined;
}

function importsOf(file) {
  if (!imports.has(file)) {
    const { importedFiles } = ts.preProcessFile(existsSync(file) ? readFileSync(file, 'utf8') : '');
    imports.set(
      file,
      importedFiles.flatMap(({ fileName }) => resolve(file, fileName) ?? []),
    );
  }
  return imports.get(file);
}

/** The shortest chain of imports from one file to another, if there is one. */
function chain(from, to) {
  const chains = new Map([[from, [from]]]);
  for (const [file, way] of chains) {
    for (const next of importsOf(file)) if (!chains.has(next)) chains.set(next, [...way, next]);
  }
  return chains.get(to);
}

export const noImportCycle = {
  create: (context) => ({
    ImportDeclaration(node) {
      const imported = resolve(context.filename, node.source.value);
      const names = imported && chain(imported, context.filename)?.map((file) => path.basename(file));
      if (names) context.report({ node, message: `This import comes back here: ${names.join(' → ')}.` });
    },
  }),
};
