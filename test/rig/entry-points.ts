import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { load } from 'js-yaml';
import type { Env } from './environment.ts';
import { PROJECT_ROOT, TOOLS } from './tools.ts';

/** Runs the sources in place of the committed bundles, to try a change without building. */
export const FROM_SOURCE = process.env.STEADYSTATE_FROM_SOURCE === '1';

const { STEADYSTATE_COVERAGE: coverage } = process.env;

/** Spares each process that runs TypeScript the stripping and compiling of every module. It would blur coverage. */
export const COMPILE_CACHE: Env = coverage ? {} : { NODE_COMPILE_CACHE: join(TOOLS, 'cache/node') };

export const SOURCE_ENV: Env = coverage ? { NODE_V8_COVERAGE: coverage } : FROM_SOURCE ? COMPILE_CACHE : {};

export interface ActionManifest {
  inputs?: Record<string, { default?: string | number | boolean }>;
  outputs?: Record<string, unknown>;
  runs: { main: string };
}

export function readManifest(actionDir: string): ActionManifest {
  return load(readFileSync(join(actionDir, 'action.yml'), 'utf8')) as ActionManifest;
}

function existing(script: string): string {
  if (existsSync(script)) return script;
  const remedy = FROM_SOURCE ? '' : ' Run `npm run bundle`, or set STEADYSTATE_FROM_SOURCE=1.';
  throw new Error(`${script} is missing.${remedy}`);
}

export function actionScript(actionDir: string): string {
  return existing(join(actionDir, FROM_SOURCE ? 'src/main.ts' : readManifest(actionDir).runs.main));
}

export function commandScript(): string {
  return existing(join(PROJECT_ROOT, FROM_SOURCE ? 'packages/cli/src/main.ts' : 'dist/cli/index.js'));
}
