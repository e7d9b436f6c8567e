import { attributeNamed, attributeOf, entryOf, type Body } from '../hcl/syntax.ts';
import { filesOf, type CodeFile, type StateCode } from './code.ts';
import { blocksIn, type Place, type Site } from './places.ts';
import { Refusal, SENSITIVE_VALUE } from './refusal.ts';

/** Where a variable gets its value. */
export interface Source extends Site {
  /** It is the default, and this body could give a value in its place: a call, a var file or a unit's file. */
  givenBy?: Place & { body: Body; name: string };
}

/** Follows `var.NAME` out of its module, by Terraform's precedence. */
export function sourceOfVariable(from: Place, name: string): Source {
  const { scope } = from;
  const declarations = blocksIn(scope, 'variable', name);
  const isSecret = declarations.some(({ block }) =>
    ['sensitive', 'ephemeral'].some((flag) => (attributeNamed(block, flag)?.source ?? 'false') !== 'false'),
  );
  if (isSecret) throw new Refusal(SENSITIVE_VALUE);
  const { repeatedBy, shared } = from;
  const at = (file: CodeFile, files: CodeFile[] = []): Place => ({
    repeatedBy,
    shared,
    file,
    scope: { code: scope.code, files },
  });

  const { call } = scope;
  const givers = call
    ? call.blocks.map(({ block, file }) => ({ ...at(file), scope: call.scope, instance: call, body: block }))
    : filesOf(scope.code, scope.code.varFiles).map((file) => ({ ...at(file), body: file.body }));
  if (!call && scope.code.inOptions.has(name))
    throw new Refusal(`var.${name} is set by a -var option. Change it there`);
  for (const { body, ...giver } of givers.toReversed()) {
    const expression = attributeOf(body, name);
    if (expression) return { ...giver, expression };
  }
  const input = call ? undefined : inputOf(scope.code, name, at);
  if (input) return input;

  const declared = declarations.findLast(({ block }) => attributeOf(block, 'default'));
  const expression = declared && attributeOf(declared.block, 'default');
  if (!declared || !expression)
    throw new Refusal(`var.${name} gets its value from outside the repository. Change it there`);
  const own = call ? givers[0] : (unitGiver(scope.code, at) ?? givers.findLast(({ file }) => !file.locked));
  const givenBy = own && (call ?? declared.file.locked) ? { ...own, name } : undefined;
  return { ...at(declared.file), expression, givenBy };
}

type PlaceIn = (file: CodeFile, files?: CodeFile[]) => Place;

function unitGiver(code: StateCode, at: PlaceIn): (Place & { body: Body }) | undefined {
  const file = code.files.get(code.unit ?? '');
  return file && { ...at(file, [file]), body: file.body };
}

/** Terragrunt passes its inputs in the environment. */
function inputOf(code: StateCode, name: string, at: PlaceIn): Source | undefined {
  const unit = unitGiver(code, at);
  const inputs = unit && attributeOf(unit.body, 'inputs');
  const parts = inputs?.kind === 'call' && inputs.name === 'merge' ? inputs.args : [inputs];
  const expression = parts.map((part) => entryOf(part, name)).findLast(Boolean);
  if (unit && expression) return { ...unit, expression };
  if (!code.inEnvironment.has(name)) return undefined;
  const where = unit ? "is set outside the unit's own inputs" : `is set by TF_VAR_${name}`;
  throw new Refusal(`var.${name} ${where}. Change it there`);
}
