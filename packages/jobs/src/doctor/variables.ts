import { unique } from '#core/collections';
import { nameOf, parentOf } from '#core/paths';
import { someOf } from '#core/words';
import { isVarFile, loadedByRoot } from '#terraform/files/kinds';
import { isKnown } from '#terraform/hcl/evaluate';
import { blocksOf } from '#terraform/hcl/syntax';
import { mayRunRemotely } from '#terraform/states/backends';
import { givenTo } from '#terraform/states/given';
import { alwaysGiven, namesIn, requiredVariables, type RequiredVariable } from '#terraform/states/required-variables';
import { fileFinder, type FileFinder } from './likely-files.ts';
import { readNamedFiles } from './named-files.ts';
import { envRule, quoted, type Doubt, type Problem } from './problem.ts';
import type { Root } from './root.ts';
import type { Survey } from './survey.ts';

const check = 'variables';

// Many a secret is not declared as one, and the config is committed.
const SECRET_NAME = /(password|passphrase|secret|token|credentials|(api|access|private|secret)_?key)$/i;

export function variablesCheck(survey: Survey): (root: Root) => Promise<(Problem | Doubt)[]> {
  const { layout, reader, runner } = survey;
  // No run loads `envs/prod/terraform.tfvars` unasked, unless there is code beside it.
  const isLoaded = (file: string): boolean =>
    loadedByRoot(file) && (layout.roots.has(parentOf(file)) || layout.graph.isModule(parentOf(file)));
  const isCandidate = (file: string): boolean =>
    isVarFile(file) && !isLoaded(file) && !/(^|[._-])backend\./.test(nameOf(file));
  const findFile = fileFinder(layout, reader, isCandidate, namesIn);
  return async (root) => {
    const { path, code } = root;
    const required = requiredVariables(code);
    const always = alwaysGiven(code);
    const found: (Problem | Doubt)[] = [];
    const lacking = new Map<string, RequiredVariable[]>();
    for (const state of root.states) {
      const { env, names, files } = givenTo('plan', state, code, (setting) => survey.placeOf(path, setting));
      const inFiles = await readNamedFiles({ check, files, namesIn }, root, state, survey);
      found.push(...inFiles.absent);
      const given = [...always, ...names, ...inFiles.names];
      const missing = required.filter(
        ({ name }) => !given.includes(name) && !env.includes(`TF_VAR_${name}`) && !runner.words.has(`TF_VAR_${name}`),
      );
      if (inFiles.absent.length > 0 || (missing.length === 0 && !code.isPartial)) continue;
      const reason = doubtAbout(root, given, survey);
      if (reason) found.push({ check, states: [state.id], reason });
      else lacking.set(state.id, missing);
    }
    const missing = unique([...lacking.values()].flat());
    if (!missing[0]) return found.length > 0 ? found : wrongDefaults(root, survey, findFile);

    const names = missing.map(({ name }) => name);
    const subject = names.length === 1 ? `variable ${someOf(names)} has` : `variables ${someOf(names, 10)} have`;
    const message = [`The required ${subject} no value.`, ...(await whyItWorksHere(names, path, survey))].join(' ');
    const fix = await fixFor(missing, root, survey.settingsOf(path).varFiles ?? [], findFile);
    const { file, line } = missing[0];
    return [...found, { check, path, states: [...lacking.keys()], file, line, message, ...fix }];
  };
}

/** The plan then succeeds, with other values than those that were applied. */
async function wrongDefaults(root: Root, survey: Survey, findFile: FileFinder): Promise<Problem[]> {
  const { path, states, code } = root;
  const { env, names, files } = givenTo('plan', states[0], code, (setting) => survey.placeOf(path, setting));
  if (code.unit || states[0].settings.varFiles || files.length > 0 || doubtAbout(root, names, survey)) return [];
  const given = [...names, ...code.varFiles.flatMap(({ body }) => (body ? namesIn(body) : []))];
  const unset = code.modules
    .flatMap(({ body }) => (body ? blocksOf(body, 'variable') : []))
    .flatMap(({ labels }) => labels)
    .filter(
      (name) => !given.includes(name) && !env.includes(`TF_VAR_${name}`) && !survey.runner.words.has(`TF_VAR_${name}`),
    );
  const problem = { check, path, states: states.map(({ id }) => id) } as const;
  const orElse = 'If the defaults are right, say so with varFiles: [] in a rule.';

  for (const file of survey.ignoredVarFiles(path)) {
    const { body } = await survey.reader.valuesIn(file);
    const lost = (body ? namesIn(body) : []).filter((name) => unset.includes(name));
    if (lost.length === 0) continue;
    const message = `Git ignores this file, so the runner plans with the default of ${someOf(lost)}.`;
    const advice =
      'If it holds no secret, commit it with "git add --force". Otherwise set each TF_VAR_ under "env" in a rule.';
    return [{ ...problem, file, message, advice: [advice, orElse] }];
  }
  const file = await findFile(root, unset, true);
  if (!file || file.gives.length === 0) return [];
  const message = `No rule passes the var file that sets ${someOf(file.gives)}, so the plan takes the default.`;
  return [
    { ...problem, file: path, message, rule: `varFiles: ${quoted([file.name])}`, advice: [...file.advice, orElse] },
  ];
}

function doubtAbout({ code, backend }: Root, given: readonly string[], { runner }: Survey): string | undefined {
  if (code.isPartial) return 'Part of the code is remote, is written by a hook or does not parse.';
  if (mayRunRemotely(backend)) return 'A remote workspace may have variables of its own.';
  if (!given.every(isKnown)) return 'Only a run could tell which variables are set.';
  return runner.opaque && `${runner.opaque} may set the variables that have no value.`;
}

async function whyItWorksHere(names: readonly string[], path: string, survey: Survey): Promise<string[]> {
  const sources = names.map((name) => `TF_VAR_${name}`).filter((name) => survey.env[name] !== undefined);
  for (const file of survey.ignoredVarFiles(path)) {
    const { body } = await survey.reader.valuesIn(file);
    if (body && namesIn(body).some((name) => names.includes(name))) sources.push(`${nameOf(file)}, which git ignores`);
  }
  return sources.length > 0 ? [`The runner will not have this machine's ${sources.join(' or ')}.`] : [];
}

async function fixFor(
  missing: readonly RequiredVariable[],
  root: Root,
  present: readonly string[],
  findFile: FileFinder,
): Promise<Pick<Problem, 'rule' | 'advice'>> {
  // Where var files are listed, another would override them, and is likely that of another environment.
  const file =
    present.length > 0
      ? undefined
      : await findFile(
          root,
          missing.map(({ name }) => name),
        );
  const env = envRule(
    missing
      .filter(({ name }) => !file?.gives.includes(name))
      .map(({ name, isSensitive }) => ({
        name: `TF_VAR_${name}`,
        from: isSensitive || SECRET_NAME.test(name) ? name.toUpperCase().replace(/\W/g, '_') : undefined,
      })),
  );
  return {
    rule: [file ? `varFiles: ${quoted([file.name])}` : [], env.rule ?? []].flat().join(', '),
    advice: [...(file?.advice ?? []), ...env.advice],
  };
}
