import * as v from 'valibot';
import { UserError, type Location } from './errors.ts';
import { anyNameMatcher, globMatcher } from './globs.ts';
import { closedObject, lineOf, nodeAt, parseJson5, refuseRepeatedKeys, syntaxTree } from './json5.ts';
import { once } from './memoized.ts';
import { upwardsFrom } from './paths.ts';
import { setupEntries } from './setup-settings.ts';
import { TOOLS } from './tools.ts';
import { readOne, type Tree } from './tree.ts';

export const CONFIG_FILE = 'steadystate.json5';

const nonEmpty = v.pipe(v.string(), v.regex(/[^!\s]/, 'must not be empty.'));

function listOf(description: string, item: v.GenericSchema<string> = nonEmpty): v.GenericSchema<string[]> {
  return v.pipe(v.array(item), v.description(description));
}

const fromRoot = v.pipe(v.string(), v.regex(/^(?!!?\.\.\/).*[^!\s]/, "must be a path from the repository's root."));
const workspace = v.pipe(v.string(), v.regex(/^[^:/\s]+$/, 'must be a workspace name, with no colon, slash or space.'));
export const PLATFORM = /^[a-z\d]+_[a-z\d]+$/;
const platform = v.pipe(v.string(), v.regex(PLATFORM, 'must be a platform such as linux_amd64.'));

/** `NAME@VERSION`, as a rollout's target or its config names one. */
export const NAMED_RELEASE = /^(\S+)@v?(\d+(?:\.\d+){1,2}(?:[-+][\w.+-]+)?)$/;
const release = v.pipe(v.string(), v.regex(NAMED_RELEASE, 'must be a release such as hashicorp/aws@6.45.0.'));
const unversioned = v.pipe(
  v.string(),
  v.regex(
    /^(?!.*@v?\d[^/]*$)\S+$/,
    'must be a name with no version. To rule out one release, use "block" under "rollout".',
  ),
);

const matrixKey = v.pipe(
  v.string(),
  v.regex(/^[A-Za-z_][\w-]*$/, 'must be a name: "matrix" is an object such as { role: "plan" }.'),
  v.notValue('shard', 'is taken: it names the shard. Choose another key.'),
);

const ruleSchema = closedObject({
  paths: listOf('Globs for the directories of the states that the rule applies to.'),
  workspaces: v.optional(listOf('Each workspace is a state of its own, with the id path:workspace.', workspace)),
  ignoreWorkspaces: v.optional(listOf('Globs for workspaces of the backend that need no plan before a merge.')),
  varFiles: v.optional(listOf("Var files, from the state's directory. {workspace} and {path} are filled in.")),
  backendConfig: v.optional(listOf('Values of -backend-config. {workspace} and {path} are filled in.')),
  watch: v.optional(listOf("Globs, from the repository's root, for more files that these states read.", fromRoot)),
  matrix: v.optional(
    v.pipe(
      v.record(matrixKey, v.union([v.string(), v.number(), v.boolean()], 'must be a string, a number, true or false.')),
      v.description('Values copied into matrix entries. A shard never mixes them.'),
    ),
  ),
  ignoreDrift: v.optional(
    listOf('Addresses, attributes or nested keys whose drift opens no issue. * matches anything.'),
  ),
  showValues: v.optional(
    v.pipe(v.boolean(), v.description('Publish the values that a plan changes, except sensitive ones.')),
  ),
  remedy: v.optional(
    v.pipe(nonEmpty, v.description('What an issue says in place of commands. {workspace} and {path} are filled in.')),
  ),
  tool: v.optional(v.pipe(v.picklist(TOOLS), v.description('The program that runs these states.'))),
  platforms: v.optional(listOf('The platforms that their lock files hold hashes for.', platform)),
  hold: v.optional(
    listOf('The dependencies that no rollout moves in these states, such as hashicorp/aws.', unversioned),
  ),
  ...setupEntries,
});

const waveSchema = closedObject({
  paths: v.optional(listOf("Globs for the directories of the wave's states. The last wave takes the rest.")),
  after: v.optional(
    v.pipe(
      v.string(),
      v.regex(/^\d+(\.\d+)? ?[smhd]$/, 'must be a time such as 12h or 2d.'),
      v.description('How long the wave before it must have had a version.'),
    ),
  ),
});

const rolloutSchema = closedObject({
  waves: v.optional(
    v.pipe(
      v.array(waveSchema),
      v.check(
        (waves) => waves.slice(0, -1).every(({ paths }) => paths?.length),
        'needs "paths" in every wave but the last.',
      ),
      v.description('The order in which states take a version. A state is in the first wave that matches it.'),
    ),
    [],
  ),
  block: v.optional(listOf('The releases that no rollout takes, such as hashicorp/aws@6.45.0.', release), []),
  minStates: v.optional(
    v.pipe(
      v.number(),
      v.integer('must be a whole number.'),
      v.minValue(0, 'must not be negative.'),
      v.description("A bot's pull request that affects more states than this is rolled out, and not merged."),
    ),
    10,
  ),
});

export const configSchema = closedObject({
  $schema: v.optional(v.string()),
  format: v.optional(v.pipe(v.literal(1), v.description("The version of this file's format."))),
  include: v.optional(listOf('Globs for roots that show no sign of being one.'), []),
  exclude: v.optional(listOf('Globs for directories that are not states.'), []),
  rules: v.optional(v.pipe(v.array(ruleSchema), v.description('Every matching rule applies. Later ones win.')), []),
  rollout: v.optional(v.pipe(rolloutSchema, v.description('How a release goes out to many states.'))),
});

export type Config = v.InferOutput<typeof configSchema>;

/** What the rules say about one directory. */
export type Settings = Omit<v.InferOutput<typeof ruleSchema>, 'paths'>;

export async function readConfig(tree: Tree): Promise<Config> {
  const text = (await readOne(tree, CONFIG_FILE)) ?? '';
  if (/^[\w./-]+\.json5?$/.test(text)) {
    throw new UserError('The file is a symlink. Put the settings themselves here.', { file: CONFIG_FILE });
  }
  const isBlank = text.replace(/\s+|\/\/.*|\/\*[^]*?\*\//gy, '') === '';
  const config = parseJson5(isBlank ? '{}' : text, CONFIG_FILE, configSchema);
  if (isBlank) return config;
  const root = syntaxTree(text, CONFIG_FILE);
  if (root.type !== 'Object')
    throw new UserError('The file must be an object, not a list.', { file: CONFIG_FILE, line: 1 });
  refuseRepeatedKeys(root, CONFIG_FILE);
  // A variable gets a number as it is written: 1.10 is not 1.1, and a long id would lose digits.
  config.rules.forEach(({ env = {} }, index) => {
    for (const name of Object.keys(env).filter((key) => typeof env[key] === 'number'))
      env[name] = text.slice(...(nodeAt(root, ['rules', index, 'env', name]).range ?? []));
  });
  return config;
}

/** Of the rules that match, the last to give a setting wins. The values of `matrix` and `env` do so one by one. */
export function settingsLookup(config: Config): (directory: string) => Settings {
  const rules = config.rules.map(({ paths, ...settings }) => ({ matches: globMatcher(paths), settings }));
  return (directory) =>
    rules
      .filter((rule) => rule.matches(directory))
      .reduce<Settings>((earlier, { settings }) => merged(earlier, settings), {});
}

/** Where the rule that has the last word on a directory's setting gives it. */
export async function settingPlaces(
  tree: Tree,
  config: Config,
): Promise<(directory: string, setting: keyof Settings) => Location> {
  const text = (await readOne(tree, CONFIG_FILE)) ?? '';
  const syntax = once(() => syntaxTree(text, CONFIG_FILE));
  const rules = config.rules.map((rule) => ({ rule, matches: globMatcher(rule.paths) }));
  return (directory, setting) => {
    const index = rules.findLastIndex(({ rule, matches }) => setting in rule && matches(directory));
    return { file: CONFIG_FILE, line: lineOf(syntax(), ['rules', index, setting]) };
  };
}

function merged(earlier: Settings, { env = {}, ...later }: Settings): Settings {
  return {
    ...earlier,
    ...later,
    matrix: { ...earlier.matrix, ...later.matrix },
    ...(Object.keys(env).length > 0 && { env: { ...earlier.env, ...env } }),
  };
}

/** What the rules say about how one state is planned. Other workspaces, and what people are told, are no part of that. */
export function planSettings({
  workspaces,
  ignoreWorkspaces,
  hold,
  showValues,
  remedy,
  ...settings
}: Settings): Settings {
  return { matrix: {}, ...settings };
}

/** Whether "exclude" rules a directory out: it or a folder above it. `.` is the root at the top, not all below it. */
export function exclusionOf({ exclude }: Config): (directory: string) => boolean {
  const matches = anyNameMatcher(exclude);
  return (directory) => exclude.length > 0 && matches(directory === '.' ? ['.'] : upwardsFrom(directory).slice(0, -1));
}
