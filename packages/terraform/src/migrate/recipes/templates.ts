import { escapeRegExp } from '#core/globs';

const PLACEHOLDER = /\{(\w+)\}/g;

export function placeholdersIn(template: string): string[] {
  return template.split(PLACEHOLDER).filter((_, index) => index % 2 === 1);
}

/** The text before, between and after the placeholders. */
function textsIn(template: string): string[] {
  return template.split(PLACEHOLDER).filter((_, index) => index % 2 === 0);
}

/** Undefined when a placeholder has no value. */
export function fill(template: string, valueOf: (name: string) => string | undefined): string | undefined {
  if (placeholdersIn(template).some((name) => valueOf(name) === undefined)) return undefined;
  return template.replace(PLACEHOLDER, (_, name: string) => valueOf(name) ?? '');
}

export function asPattern(template: string): string {
  return template.replace(PLACEHOLDER, '*');
}

export interface TemplateMatch {
  /** The start of the address: all of it, or the resource or module that it is part of. */
  matched: string;
  values: Map<string, string>;
}

export function matchTemplate(template: string, address: string): TemplateMatch | undefined {
  const source = textsIn(template)
    .map(escapeRegExp)
    .join(String.raw`((?:[^"\\]|\\.)+?)`);
  const [matched, ...values] = new RegExp(`^${source}(?=$|[.[])`).exec(address) ?? [];
  if (matched === undefined) return undefined;
  return { matched, values: new Map(placeholdersIn(template).map((name, index) => [name, values[index] ?? ''])) };
}
