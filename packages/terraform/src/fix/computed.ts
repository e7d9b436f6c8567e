import type { Expression } from '../hcl/syntax.ts';
import { blocksIn, locationOf, type Site } from './places.ts';
import { Refusal } from './refusal.ts';

const readsFile = (expression: Expression): boolean =>
  expression.kind === 'call' && ['file', 'templatefile'].includes(expression.name);

/** Whether it gives a string, even if the plan shows the JSON in it as a map or a list. */
export function givesText(expression: Expression): boolean {
  if (expression.kind === 'reference') return /^((minified_)?json|rendered)$/.test(expression.path.at(-1) ?? '');
  const isEncoded = expression.kind === 'call' && expression.name === 'jsonencode';
  return isEncoded || readsFile(expression) || expression.kind === 'template';
}

/** The way ends at no literal. It says where the owner can go on. */
export function computed({ file, expression, scope }: Site): Refusal {
  const here = locationOf(file, expression);
  if (readsFile(expression)) return new Refusal(`it comes from the file that is read at ${here}. Edit that file`);
  const [kind, type = '', name = ''] = expression.kind === 'reference' ? expression.path : [];
  const [document] = kind === 'data' && type.endsWith('_policy_document') ? blocksIn(scope, kind, type, name) : [];
  return new Refusal(
    document
      ? `it comes from data.${type}.${name} at ${locationOf(document.file, document.block)}. Edit that block`
      : `the code works it out at ${here}, where there is no literal to edit. Change that expression`,
  );
}
