import { groupBy } from '#core/collections';
import { CONFIG_FILE } from '#core/config';
import type { Location } from '#core/errors';
import { isKnown, UNKNOWN } from '../hcl/evaluate.ts';
import { attributeNamed, blocksOf, type Body } from '../hcl/syntax.ts';
import { backendOf, mayRunRemotely } from './backends.ts';
import { givenTo } from './given.ts';
import type { RootCode } from './root-code.ts';
import type { State } from './state.ts';

export interface RequiredVariable extends Required<Location> {
  name: string;
  /** It is declared `sensitive` or `ephemeral`. */
  isSensitive: boolean;
}

/** Those with no default, in their own block or in an override's. */
export function requiredVariables({ modules }: RootCode): RequiredVariable[] {
  const declared = modules.flatMap((file) =>
    (file.body ? blocksOf(file.body, 'variable') : []).map((block) => ({ file, block })),
  );
  return [...groupBy(declared, ({ block }) => block.labels[0] ?? '')].flatMap(([name, declarations]) => {
    const written = (attribute: string): string[] =>
      declarations.flatMap(({ block }) => attributeNamed(block, attribute)?.source ?? []);
    if (written('default').length > 0) return [];
    const [{ file, block }] = declarations;
    const isSensitive = [...written('sensitive'), ...written('ephemeral')].some((source) => source.includes('true'));
    return { name, isSensitive, ...file.placeOf(block.line) };
  });
}

/** The variables that a var file sets. */
export const namesIn = ({ attributes }: Body): string[] => attributes.map(({ name }) => name);

/** The variables that every state of a root gets. `UNKNOWN` among them stands for any. */
export function alwaysGiven({ varFiles, unit }: RootCode): string[] {
  return [...varFiles.flatMap(({ body }) => (body ? namesIn(body) : UNKNOWN)), ...(unit?.inputs ?? [])];
}

/** The required variables that neither the repository nor a rule sets. None where only a run could tell. */
export async function unsetVariables(state: State, code: RootCode): Promise<string[]> {
  const { env, names, files } = givenTo('plan', state, code, () => ({ file: CONFIG_FILE }));
  const given = [...alwaysGiven(code), ...names];
  for (const { name, requiredAt } of files) {
    const file = await code.fileNamed(name);
    if (file === 'missing' && !requiredAt) continue;
    given.push(...(typeof file === 'object' && file.body ? namesIn(file.body) : [UNKNOWN]));
  }
  if (code.isPartial || mayRunRemotely(backendOf(code)) || !given.every(isKnown)) return [];
  return requiredVariables(code)
    .map(({ name }) => name)
    .filter((name) => !given.includes(name) && !env.includes(`TF_VAR_${name}`));
}
