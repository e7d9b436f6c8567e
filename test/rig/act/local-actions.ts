import { cpSync, readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { pathToFileURL } from 'node:url';
import { actionScript, FROM_SOURCE, readManifest } from '../entry-points.ts';
import { writeFiles } from '../files.ts';
import { tempDir } from '../temp.ts';
import { PROJECT_ROOT } from '../tools.ts';
import type { Step } from './workflow-file.ts';

const OURS = /^steadystate\/steadystate\/actions\/([a-z-]+)@v1$/;
const STAND_INS_DIR = join(PROJECT_ROOT, 'test/rig/act/stand-ins');

interface StandIn {
  /** A file in stand-ins/. Without one, the step only has its inputs recorded. */
  script?: string;
  /** Inputs with their defaults. Any other is refused, unless there is no script to misread it. */
  inputs?: Record<string, string>;
}

const APP_PERMISSIONS = ['checks', 'contents', 'issues', 'members', 'pull-requests', 'statuses'];

const STAND_INS: Record<string, StandIn> = {
  'actions/checkout@v5': {
    script: 'checkout.ts',
    inputs: { ref: '', path: '', 'fetch-depth': '1', token: '', 'persist-credentials': '' },
  },
  'actions/upload-artifact@v4': {
    script: 'upload-artifact.ts',
    inputs: { name: 'artifact', path: '', 'if-no-files-found': 'warn', overwrite: '', 'retention-days': '' },
  },
  'actions/download-artifact@v4': {
    script: 'download-artifact.ts',
    inputs: { name: '', path: '', pattern: '', 'merge-multiple': '' },
  },
  'actions/create-github-app-token@v2': {
    script: 'create-github-app-token.ts',
    inputs: {
      'app-id': '',
      'private-key': '',
      ...Object.fromEntries(APP_PERMISSIONS.map((scope) => [`permission-${scope}`, ''])),
    },
  },
  'hashicorp/setup-terraform@v3': {},
  'aws-actions/configure-aws-credentials@v5': {},
};

/** The flags that give act a local folder for every action that the steps use. Throws for one that it would download. */
export function localActionFlags(steps: Step[]): string[] {
  const folders = new Map<string, string>();
  for (const uses of new Set(steps.flatMap((step) => step.uses ?? []))) {
    const given = [...new Set(steps.flatMap((step) => (step.uses === uses ? Object.keys(step.with ?? {}) : [])))];
    const name = OURS.exec(uses)?.[1];
    const repository = name ? 'steadystate/steadystate@v1' : uses;
    const folder = folders.get(repository) ?? tempDir();
    folders.set(repository, folder);
    const declared = name ? addOurAction(folder, name) : addStandIn(folder, uses, given);
    const unknown = given.filter((input) => !declared.includes(input));
    if (unknown.length > 0) throw new Error(`${uses} has no input ${unknown.join(', ')} in this rig.`);
  }
  return [...folders].map(([repository, folder]) => `--local-repository=${repository}=${folder}`);
}

const importOf = (path: string): string => `import(${JSON.stringify(pathToFileURL(path).href)})`;

/** act copies the whole folder for each step, so it gets only the manifest and the bundle. Returns the inputs' names. */
function addOurAction(folder: string, name: string): string[] {
  const actionDir = join(PROJECT_ROOT, 'actions', name);
  const { runs, inputs = {} } = readManifest(actionDir);
  const main = relative(PROJECT_ROOT, join(actionDir, runs.main));
  const script = actionScript(actionDir);
  writeFiles(folder, { [`actions/${name}/action.yml`]: readFileSync(join(actionDir, 'action.yml')) });
  if (FROM_SOURCE) writeFiles(folder, { [main]: `${importOf(script)};\n` });
  else cpSync(dirname(script), join(folder, dirname(main)), { recursive: true });
  return Object.keys(inputs);
}

function addStandIn(folder: string, uses: string, given: string[]): string[] {
  const standIn = STAND_INS[uses];
  if (!standIn) throw new Error(`There is no stand-in for ${uses}, only for ${Object.keys(STAND_INS).join(', ')}.`);
  const { script, inputs = Object.fromEntries(given.map((name) => [name, ''])) } = standIn;
  const manifest = {
    name: uses,
    description: 'A local stand-in.',
    inputs: Object.fromEntries(
      Object.entries(inputs).map(([name, value]) => [name, { description: name, default: value }]),
    ),
    runs: { using: 'node24', main: 'main.mjs' },
  };
  const main = [
    `(await ${importOf(join(STAND_INS_DIR, 'step.ts'))}).recordCall(...${JSON.stringify([uses, given])});`,
    script && `await ${importOf(join(STAND_INS_DIR, script))};`,
  ];
  writeFiles(folder, { 'action.yml': JSON.stringify(manifest), 'main.mjs': main.join('\n') });
  return Object.keys(inputs);
}
