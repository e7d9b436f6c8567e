import { posix } from 'node:path';
import { changedFiles, type CodeFile, type StateCode } from '#terraform/fix/code';
import { compare } from '#terraform/fix/hand-changes';
import { propose, type Situation } from '#terraform/fix/proposals';
import type { BlockSchema } from '#terraform/fix/schemas';
import { HclParser } from '#terraform/hcl/parser';
import { parsePlan, type Plan } from '#terraform/plan/plan-json';
import { Secrets } from '#terraform/plan/secrets';

export interface Drift {
  /** By default `x.a`. */
  address?: string;
  /** What the state held, what is really there, and what the code wants: by default what the state held. */
  stored: object;
  real: object;
  wanted?: object;
  sensitive?: object;
  /** Instances that are as they should be. */
  others?: string[];
}

export interface Setting {
  /** Files that other states read. */
  shared?: string[];
  inEnvironment?: string[];
  secrets?: string[];
  ignoreDrift?: string[];
  ignore?: boolean;
  schema?: BlockSchema;
}

export function planWith(...drifts: Drift[]): Plan {
  const changes = drifts.flatMap(({ address = 'x.a', stored, real, wanted = stored, sensitive, others = [] }) => [
    { address, change: { actions: ['update'], before: real, after: wanted, before_sensitive: sensitive } },
    ...others.map((other) => ({ address: other, change: { actions: ['no-op'] } })),
  ]);
  const drift = drifts.map(({ address = 'x.a', stored, real }) => ({
    address,
    change: { actions: ['update'], before: stored, after: real },
  }));
  return parsePlan(JSON.stringify({ format_version: '1.2', resource_changes: changes, resource_drift: drift }), 'plan');
}

/** Each folder is the module of the call of that name, as `a/b/main.tf` is of `module.a.module.b`. Var files count in order. */
export async function situationOf(
  texts: Record<string, string>,
  plan: Plan,
  setting: Setting = {},
): Promise<Situation> {
  const parser = await HclParser.load();
  const files = new Map<string, CodeFile>();
  const modules = new Map<string, string[]>();
  for (const [path, text] of Object.entries(texts)) {
    const locked = setting.shared?.includes(path) ? `${path} is shared` : undefined;
    files.set(path, { path, text, body: parser.parse(text, path), locked });
    const key = posix.dirname(path).replace('.', '').replaceAll('/', '.');
    if (path.endsWith('.tf')) modules.set(key, [...(modules.get(key) ?? []), path]);
  }
  const code: StateCode = {
    ...{ parser, files, modules, inEnvironment: new Set(setting.inEnvironment), inOptions: new Set() },
    varFiles: [...files.keys()].filter((path) => path.includes('.tfvars')),
    unit: files.get('terragrunt.hcl')?.path,
  };
  return {
    ...{ plan, code, comparisons: compare(plan, setting.ignoreDrift), ignore: setting.ignore ?? false },
    secrets: new Secrets(plan, setting.secrets),
    schemas: new Map(setting.schema && [['x', setting.schema]]),
  };
}

/** The files that `fix` would try, and why it declines the rest. */
export async function proposed(
  texts: Record<string, string>,
  drift: Drift,
  setting?: Setting,
): Promise<{ files: Record<string, string>; declined: string[] }> {
  const situation = await situationOf(texts, planWith(drift), setting);
  const { proposals, declined } = propose(situation);
  const code = proposals.reduce((sofar, { apply }) => apply(sofar), situation.code);
  return {
    files: Object.fromEntries(changedFiles(situation.code, code).map(({ path, text }) => [path, text])),
    declined: declined.map(({ why }) => why),
  };
}
