import * as v from 'valibot';
import { isObject } from '#core/collections';
import { UserError } from '#core/errors';
import { readText, withoutBom } from '#core/files';
import { checkJsonNesting, PLAN_SIZE } from '#core/limits';
import { dictionary } from './dictionary.ts';

const changeSchema = v.object({
  actions: v.pipe(v.array(v.picklist(['no-op', 'create', 'read', 'update', 'delete', 'forget', 'open'])), v.nonEmpty()),
  before: v.optional(v.unknown()),
  after: v.optional(v.unknown()),
  after_unknown: v.optional(v.unknown()),
  before_sensitive: v.optional(v.unknown()),
  after_sensitive: v.optional(v.unknown()),
  replace_paths: v.nullish(v.array(v.array(v.unknown())), []),
  importing: v.optional(v.unknown()),
});

const resourceChangeSchema = v.object({
  address: v.string(),
  previous_address: v.optional(v.string()),
  action_reason: v.optional(v.string()),
  change: changeSchema,
});

export interface StateModule {
  address?: string;
  resources?: {
    address: string;
    mode: string;
    index?: string | number;
    values?: unknown;
    sensitive_values?: unknown;
  }[];
  child_modules?: StateModule[];
}

const stateModuleSchema: v.GenericSchema<StateModule> = v.object({
  address: v.optional(v.string()),
  resources: v.optional(
    v.array(
      v.object({
        address: v.string(),
        mode: v.string(),
        index: v.optional(v.union([v.string(), v.number()])),
        values: v.optional(v.unknown()),
        sensitive_values: v.optional(v.unknown()),
      }),
    ),
  ),
  child_modules: v.optional(v.array(v.lazy(() => stateModuleSchema))),
});

interface ConfiguredBlock {
  expressions?: Record<string, unknown>;
  for_each_expression?: unknown;
  depends_on?: string[];
}

export interface ConfiguredCall extends ConfiguredBlock {
  source?: string;
  version_constraint?: string;
  module?: ConfiguredModule;
}

export interface ConfiguredModule {
  resources?: (ConfiguredBlock & { address: string })[];
  variables?: Record<string, { default?: unknown; sensitive?: boolean }>;
  outputs?: Record<string, { expression?: unknown }>;
  module_calls?: Record<string, ConfiguredCall>;
}

const blockEntries = {
  expressions: v.optional(dictionary(v.unknown())),
  for_each_expression: v.optional(v.unknown()),
  depends_on: v.optional(v.array(v.string())),
};

const configuredModuleSchema: v.GenericSchema<unknown, ConfiguredModule> = v.object({
  resources: v.optional(v.array(v.object({ address: v.string(), ...blockEntries }))),
  variables: v.optional(dictionary(v.object({ default: v.optional(v.unknown()), sensitive: v.optional(v.boolean()) }))),
  outputs: v.optional(dictionary(v.object({ expression: v.optional(v.unknown()) }))),
  module_calls: v.optional(
    dictionary(
      v.object({
        ...blockEntries,
        source: v.optional(v.string()),
        version_constraint: v.optional(v.string()),
        module: v.optional(v.lazy(() => configuredModuleSchema)),
      }),
    ),
  ),
});

const planSchema = v.object({
  format_version: v.string(),
  terraform_version: v.optional(v.string()),
  errored: v.optional(v.boolean()),
  complete: v.optional(v.boolean()),
  variables: v.nullish(dictionary(v.object({ value: v.optional(v.unknown()) })), {}),
  resource_changes: v.nullish(v.array(resourceChangeSchema), []),
  resource_drift: v.nullish(v.array(resourceChangeSchema), []),
  output_changes: v.nullish(dictionary(changeSchema), {}),
  relevant_attributes: v.nullish(
    v.array(v.object({ resource: v.string(), attribute: v.nullish(v.array(v.unknown()), []) })),
    [],
  ),
  action_invocations: v.nullish(v.array(v.object({ address: v.string() })), []),
  prior_state: v.nullish(v.object({ values: v.optional(v.object({ root_module: v.optional(stateModuleSchema) })) })),
  configuration: v.nullish(v.object({ root_module: v.optional(configuredModuleSchema) })),
});

/** What we use of `show -json`. It holds values, so none of it may be printed. */
export type Plan = v.InferOutput<typeof planSchema>;
export type ResourceChange = v.InferOutput<typeof resourceChangeSchema>;
export type ValueChange = v.InferOutput<typeof changeSchema>;

const REMEDY = 'Save the plan with "terraform plan -out=tfplan", and pass the output of "terraform show -json tfplan".';
const STATE = `This is a state, not a plan. ${REMEDY}`;

/** `name` is for messages. */
export function readPlanFile(file: string, name: string = file): Plan {
  const text = readText(file, PLAN_SIZE, name);
  if (text === undefined) throw new UserError('There is no such file.', { file: name });
  return parsePlan(text, name);
}

/** No message quotes the text, as those of the JSON parser and of the schema would. */
export function parsePlan(text: string, file: string): Plan {
  const json = parseJson(withoutBom(text), file);
  const problem = whyNotAPlan(json);
  if (problem) throw new UserError(problem, { file });

  const plan = v.safeParse(planSchema, json, { abortEarly: true });
  if (plan.success) return plan.output;
  const field = String(plan.issues[0].path?.[0].key);
  throw new UserError(`"${field}" is not as Terraform writes it. ${REMEDY}`, { file });
}

function parseJson(text: string, file: string): unknown {
  checkJsonNesting(text, file);
  try {
    return JSON.parse(text);
  } catch {
    throw new UserError(whyNotJson(text.slice(0, 1000).trimStart()), { file });
  }
}

function whyNotJson(start: string): string {
  if (start === '') return `The file is empty. ${REMEDY}`;
  if (start.startsWith('PK')) return `This is a binary plan. ${REMEDY}`;
  if (start.includes('\0'))
    return 'The file is not UTF-8. Windows PowerShell writes UTF-16 with ">": save it as UTF-8.';
  if (start.includes('"@level"')) return `These are the log lines of "plan -json", not a plan. ${REMEDY}`;
  if (start.startsWith('[command]'))
    return "This holds the setup-terraform wrapper's log. Set terraform_wrapper: false.";
  if (start.startsWith('{')) return 'The JSON is cut short, damaged, or followed by other output. Save it again.';
  return `This is not JSON. ${REMEDY}`;
}

function whyNotAPlan(json: unknown): string | undefined {
  if (!isObject(json)) return `This is not a plan. ${REMEDY}`;
  if ('@level' in json) return `These are the log lines of "plan -json", not a plan. ${REMEDY}`;
  if ('lineage' in json) return STATE;
  if (typeof json.format_version !== 'string') return `This is not a plan: it has no "format_version". ${REMEDY}`;
  if (!/^[01]\.\d+$/.test(json.format_version)) return 'Only plan formats 0.1 to 1.x are known. Update steadystate.';
  return 'planned_values' in json || 'resource_changes' in json || 'errored' in json ? undefined : STATE;
}
