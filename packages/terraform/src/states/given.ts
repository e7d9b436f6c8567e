import type { Location } from '#core/errors';
import { isKnown, UNKNOWN } from '../hcl/evaluate.ts';
import type { RootCode } from './root-code.ts';
import type { State } from './state.ts';

/** A file that an option names. */
export interface NamedFile {
  name: string;
  /** Where it is named, if the command fails without it. */
  requiredAt?: Location;
}

/** What one command of a state is given besides its code. `UNKNOWN` in a name stands for what only a run could tell. */
export interface Given {
  env: string[];
  /** The names in its `name=value` options. */
  names: string[];
  files: NamedFile[];
}

const OPTIONS = { init: ['backend-config'], plan: ['var', 'var-file'] };

/** From the state's rules and from Terragrunt. This machine's environment is no part of it, as the runner has another. */
export function givenTo(
  command: keyof typeof OPTIONS,
  { settings }: State,
  { unit }: RootCode,
  placeOf: (setting: 'backendConfig' | 'varFiles' | 'env') => Location,
): Given {
  const given: Given = { env: Object.keys(settings.env ?? {}), names: [], files: [] };
  const add = (option: string, value: string, requiredAt?: Location): void => {
    const [, name] = option === 'var-file' ? [] : (/^([^=]*)=/.exec(value) ?? []);
    if (name === undefined) given.files.push({ name: value, requiredAt });
    else given.names.push(name.trim());
  };
  const addOptions = (words: readonly string[], requiredAt?: Location): void => {
    words.forEach((word, index) => {
      const [, option = '', value = words[index + 1] ?? ''] = /^--?([\w-]+)(?:=(.*))?$/s.exec(word) ?? [];
      if (OPTIONS[command].includes(option)) add(option, value, requiredAt);
      else if (word.startsWith(UNKNOWN)) given.names.push(UNKNOWN);
    });
  };

  const setting = command === 'init' ? 'backendConfig' : 'varFiles';
  for (const value of settings[setting] ?? [])
    add(command === 'init' ? 'backend-config' : 'var-file', value, placeOf(setting));
  const argumentVariables = ['TF_CLI_ARGS', `TF_CLI_ARGS_${command}`];
  for (const value of argumentVariables.flatMap((name) => settings.env?.[name] ?? [])) {
    addOptions(typeof value === 'object' ? [UNKNOWN] : shellWords(String(value)), placeOf('env'));
  }
  if (settings.aws?.region) given.env.push('AWS_REGION');
  for (const extra of unit?.extraArguments ?? []) {
    if (!extra.commands.some((each) => each === command || !isKnown(each))) continue;
    addOptions(extra.arguments);
    given.env.push(...extra.env);
    if (extra.env.some((name) => !isKnown(name) || argumentVariables.includes(name))) given.names.push(UNKNOWN);
    for (const { name, isRequired } of command === 'plan' ? extra.varFiles : []) {
      add('var-file', name, isRequired ? { file: extra.file, line: extra.line } : undefined);
    }
  }
  return given;
}

/** Terraform splits TF_CLI_ARGS as a shell would. */
function shellWords(text: string): string[] {
  return (text.match(/(?:"(?:\\.|[^"\\])*"|'[^']*'|\\.|\S)+/gs) ?? []).map((word) =>
    word.replace(/"((?:\\.|[^"\\])*)"|'([^']*)'|\\(.)/gs, '$1$2$3'),
  );
}
