import { unique } from '#core/collections';
import { isKnown } from '#terraform/hcl/evaluate';
import { argumentsIn, requiredArguments, type Backend } from '#terraform/states/backends';
import { givenTo } from '#terraform/states/given';
import { fileFinder, type FileFinder } from './likely-files.ts';
import { readNamedFiles } from './named-files.ts';
import { envRule, quoted, type Doubt, type Problem } from './problem.ts';
import type { Root } from './root.ts';
import type { Survey } from './survey.ts';

const check = 'backend-config';

const BACKEND_FILE = /\.tfbackend$|backend[^/]*(\/[^/]+)?\.(hcl|conf|config|cfg|tfvars)$/;
// By its name, or as an address with a password in it.
const SECRET_ITEM = /^\w*(password|secret|token|_key|_pem|certificate|credentials|conn_str)\s*=|=.*:\/\/[^/]*@/;

export function backendCheck(survey: Survey): (root: Root) => Promise<(Problem | Doubt)[]> {
  const { layout, reader, runner } = survey;
  const findFile = fileFinder(layout, reader, (file) => BACKEND_FILE.test(file), argumentsIn);
  return async (root) => {
    const { path, code, backend } = root;
    const found: (Problem | Doubt)[] = [];
    const lacking = new Map<string, string[]>();
    for (const state of root.states) {
      const { env, names, files } = givenTo('init', state, code, (setting) => survey.placeOf(path, setting));
      const inFiles = await readNamedFiles({ check, files, namesIn: argumentsIn }, root, state, survey);
      found.push(...inFiles.absent);
      if (!backend || inFiles.absent.length > 0) continue;
      const given = [...backend.given, ...names, ...inFiles.names];
      const missing = requiredArguments(backend.type)
        .filter(({ name }) => !given.includes(name))
        .filter(({ variables }) => !variables.some((name) => env.includes(name) || runner.words.has(name)));
      if (missing.length === 0) continue;
      const reason =
        !given.every(isKnown) || (code.isPartial && !backend.isRemoteState)
          ? "Only a run could tell all of the backend's arguments."
          : runner.opaque && `${runner.opaque} may give the backend the arguments that it lacks.`;
      if (reason) found.push({ check, states: [state.id], reason });
      else
        lacking.set(
          state.id,
          missing.map(({ name }) => name),
        );
    }
    if (!backend || lacking.size === 0) return found;

    const missing = unique([...lacking.values()].flat());
    const what = backend.type === 'cloud' ? 'cloud block' : `${backend.type} backend`;
    const message = `The ${what} lacks ${missing.join(', ')}, so init fails.`;
    const fix = await fixFor(missing, backend, root, survey.settingsOf(path).backendConfig ?? [], findFile);
    return [
      ...found,
      { check, path, states: [...lacking.keys()], file: backend.file, line: backend.line, message, ...fix },
    ];
  };
}

async function fixFor(
  missing: readonly string[],
  { type, isRemoteState }: Backend,
  root: Root,
  present: readonly string[],
  findFile: FileFinder,
): Promise<Pick<Problem, 'rule' | 'advice'>> {
  // Terragrunt checks some of them itself, before it starts Terraform.
  if (isRemoteState) return { advice: [`Set ${missing.join(', ')} in the config of remote_state.`] };
  // A cloud block takes no -backend-config. Where a file is listed, another is likely that of another environment.
  const takesFile = type !== 'cloud' && present.every((item) => item.includes('='));
  const file = takesFile ? await findFile(root, missing) : undefined;
  const left = missing.filter((name) => !file?.gives.includes(name));
  const env = envRule([
    ...(type === 'cloud' && left.includes('organization') ? [{ name: 'TF_CLOUD_ORGANIZATION' }] : []),
    ...(left.includes('conn_str') ? [{ name: 'PG_CONN_STR', from: 'PG_CONN_STR' }] : []),
  ]);
  const pairs = left.filter((name) => type !== 'cloud' && name !== 'workspaces' && name !== 'conn_str');
  // The new rule's list replaces the present one, whose items must still win over the file.
  const kept = present.map((item) => (SECRET_ITEM.test(item) ? item.replace(/=.*/s, '=<as before>') : item));
  const items = [...(file ? [file.name] : []), ...kept, ...pairs.map((name) => `${name}=<${name}>`)];
  const settings = [...(items.length > kept.length ? [`backendConfig: ${quoted(items)}`] : []), env.rule ?? []].flat();
  return {
    rule: settings.length > 0 ? settings.join(', ') : undefined,
    advice: [
      ...(file?.advice ?? []),
      ...(pairs.length > 0 ? ["In a value, {path} stands for the state's directory."] : []),
      ...env.advice,
      ...(left.includes('workspaces')
        ? ['Put workspaces { name = "<name>" } in the block, with the name of its workspace.']
        : []),
    ],
  };
}
