import { blocksOf, type Attribute, type Body, type Expression } from './syntax.ts';

/** The local values that a file defines. */
export function localsIn(body: Body): Attribute[] {
  return blocksOf(body, 'locals').flatMap(({ attributes }) => attributes);
}

/** `a`, `b` for `local.a.b`. Undefined for anything else. */
export function localPathOf(expression: Expression): string[] | undefined {
  return expression.kind === 'reference' && expression.path[0] === 'local' ? expression.path.slice(1) : undefined;
}

/** What `local.NAME` is defined as, and where. A module's files come in the order that it loads them, so an override wins. */
export function localDefinition<File extends { body: Body }>(
  name: string,
  files: readonly File[],
): { expression: Expression; file: File } | undefined {
  const definitions = files.flatMap((file) =>
    localsIn(file.body).flatMap((local) => (local.name === name ? { expression: local.value, file } : [])),
  );
  return definitions.at(-1);
}
