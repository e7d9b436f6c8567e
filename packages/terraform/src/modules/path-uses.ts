import { stringOf, withDescendants, type Expression } from '../hcl/syntax.ts';

/** A place in the code that gives a path. */
export interface PathUse {
  /** Such as `templatefile()`, or the attribute's name. */
  what: string;
  /** For its line. */
  at: Expression;
  path: Expression;
  /** The pattern of `fileset`. */
  glob?: Expression;
  /** It only looks like a path, which a provider or a module may well read. */
  hint?: boolean;
}

/** Functions whose first argument is a path. */
export const FILE_FUNCTION = /^(?:templatefile|file(?:exists|set|md5|sha\d+|base64(?:sha\d+)?)?)$/;

/** Arguments of `archive_file` that are paths, however they are written. */
export const PATH_ARGUMENTS = ['source_dir', 'source_file'];

/** Arguments that are often paths: of `helm_release`, and of `local_file` and `aws_lambda_function`. */
export const HINT_ARGUMENTS = ['chart', 'filename'];

/** The paths in the value of the attribute `name`. */
export function pathUsesIn(value: Expression, name: string, readingFunction = FILE_FUNCTION): PathUse[] {
  const uses: PathUse[] = [];
  const insidePaths = new Set<Expression>();
  const add = (use: PathUse): void => {
    uses.push(use);
    for (const inner of withDescendants(use.path)) insidePaths.add(inner);
    if (use.glob) for (const inner of withDescendants(use.glob)) insidePaths.add(inner);
  };
  const isWholeHint = value.kind === 'literal' || HINT_ARGUMENTS.includes(name);
  for (const at of withDescendants(value)) {
    if (at.kind === 'call' && readingFunction.test(at.name) && at.args[0]) {
      add({ what: `${at.name}()`, at, path: at.args[0], glob: at.name === 'fileset' ? at.args[1] : undefined });
    } else if (at === value && PATH_ARGUMENTS.includes(name)) {
      add({ what: name, at, path: at });
    } else if (!insidePaths.has(at) && (looksLikeAPath(at) || (at === value && isWholeHint))) {
      add({ what: name, at, path: at, hint: true });
    }
  }
  return uses;
}

/** Such as "../chart", "${path.module}/chart" or format("%s/chart", local.folder). */
function looksLikeAPath(expression: Expression): boolean {
  if (expression.kind === 'call') return expression.name === 'format' && /^%s\//.test(textOf(expression.args[0]));
  const [first, second] = expression.kind === 'template' ? expression.parts : [expression];
  return first?.kind === 'literal' ? /^\.\.?\//.test(textOf(first)) : textOf(second).startsWith('/');
}

function textOf(expression: Expression | undefined): string {
  return stringOf(expression) ?? '';
}
