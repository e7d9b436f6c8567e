import type { Violation } from '#core/job';
import { didYouMean, shortened } from '#core/words';
import type { CallSite } from '../../modules/walk.ts';
import { namedSecrets } from '../../plan/unmarked-secrets.ts';
import { differingParts, isSameValue } from './defaults.ts';
import type { ModuleInterface } from './module-interface.ts';
import { usedOutputs } from './used-outputs.ts';

/** One way in which a call does not fit the module's new version, or means something else there. */
export interface Mismatch extends Violation {
  kind: 'input-gone' | 'input-required' | 'output-gone' | 'output-changed' | 'default-changed';
  /** Of the input or the output. */
  name: string;
  /** The defaults as JSON, cut short. Absent for a sensitive input. */
  from?: string;
  to?: string;
}

export interface Versions {
  before: ModuleInterface | undefined;
  after: ModuleInterface;
  /** New names of inputs by old name. */
  renames: Readonly<Record<string, string>>;
  /** A recipe's advice by output. */
  outputs?: Readonly<Record<string, string>>;
}

const NOT_INPUTS = ['source', 'version', 'count', 'for_each', 'providers', 'depends_on', 'ignore_nested_deprecations'];
const LONGEST_DEFAULT = 120;

export async function checkCall(site: CallSite, versions: Versions): Promise<Mismatch[]> {
  const { call } = site;
  const { after } = versions;
  const subject = `module.${call.name}`;
  const given = [call, ...call.overrides].flatMap(({ block, file }) =>
    block.attributes.map(({ name, line }) => ({ name, file: file.realPath, line })),
  );
  const leftOut = [...after.inputs.keys()].filter((name) => !given.some((input) => input.name === name));
  const atCall = { file: call.file.realPath, line: call.block.line };

  const gone = given
    .filter(({ name }) => !NOT_INPUTS.includes(name) && !after.inputs.has(name))
    .map((input): Mismatch => {
      // Beside a recipe's renames, an input that is spelt alike is another one: the cluster's, say, and not the nodes'.
      const isDropped = Object.keys(versions.renames).length > 0 && versions.before?.inputs.has(input.name) !== false;
      const message = `${subject} has no input ${input.name} any more.${didYouMean(input.name, isDropped ? [] : leftOut)}`;
      return { kind: 'input-gone', ...input, message };
    });
  const required = leftOut
    .filter((name) => after.inputs.get(name)?.default === undefined)
    .map((name): Mismatch => {
      return { kind: 'input-required', name, ...atCall, message: `${subject} now requires the input ${name}.` };
    });
  const used = await usedOutputs(site);
  const advised = Object.entries(versions.outputs ?? {}).flatMap(([name, advice]) =>
    used
      .filter((use) => use.name === name)
      .map(({ file, line }): Mismatch => {
        return { kind: 'output-changed', name, file, line, message: `This reads ${subject}.${name}. ${advice}` };
      }),
  );
  const outputs = used
    .filter(({ name }) => !after.outputs.has(name))
    .map(({ isTried, ...use }): Mismatch => {
      const hidden = isTried ? ' No error will show that, as try, can or lookup hides it.' : '';
      const message = `${subject} has no output ${use.name} any more.${hidden}${didYouMean(use.name, [...after.outputs])}`;
      return { kind: 'output-gone', ...use, message };
    });
  const defaults = leftOut.flatMap((name): Mismatch[] => {
    const change = changeOfDefault(name, subject, versions);
    return change ? [{ kind: 'default-changed', name, ...atCall, ...change }] : [];
  });
  return [...gone, ...required, ...outputs, ...advised, ...defaults];
}

function changeOfDefault(
  name: string,
  subject: string,
  { before, after, renames }: Versions,
): Pick<Mismatch, 'message' | 'from' | 'to'> | undefined {
  const oldName = Object.keys(renames).find((old) => renames[old] === name && before?.inputs.has(old)) ?? name;
  const [old, current] = [before?.inputs.get(oldName), after.inputs.get(name)];
  if (old?.default === undefined || current?.default === undefined) return undefined;
  if (isSameValue(old.default, current.default)) return undefined;
  const start = `${subject} leaves out ${name}${oldName === name ? '' : ` (before: ${oldName})`}, whose default changes`;
  const whole = [old.default, current.default];
  if (old.sensitive || current.sensitive) return { message: `${start}. It is sensitive.` };
  if ([name, oldName].some((one) => namedSecrets(whole, one)[0])) return { message: `${start}. It may hold a secret.` };

  const isLong = whole.some((value) => JSON.stringify(value).length > LONGEST_DEFAULT);
  const parts = isLong ? differingParts(old.default, current.default) : whole;
  const [from, to] = parts.map((value) => shortened(JSON.stringify(value), LONGEST_DEFAULT));
  return { message: `${start}${parts[0] === old.default ? '' : ' in part,'} from ${from} to ${to}.`, from, to };
}
