/** The repository, and what is true of its states. Nothing here asks discovery. */
import type { PlannedChange } from '#terraform/plan/report';
import { change } from '#test/rig/triage';

export const FOLDERS = ['api', 'web', 'modules/net'] as const;
export type Folder = (typeof FOLDERS)[number];

export interface Shape {
  /** Who knows that the backend of `api` holds a workspace `prod`. */
  prod: 'none' | 'backend' | 'pipeline' | 'config';
  /** A root `edge` calls `modules/net`, through a variable that only the pipeline sets. */
  edge: boolean;
}

/** Where an update changes something: `hidden` is `api:prod` and `edge`. */
export type Harm = 'nowhere' | 'hidden' | 'everywhere';
const PATCH = { nowhere: 0, hidden: 1, everywhere: 2 };

export type ReadFile = (path: string) => string | undefined;

const BACKEND = 'terraform {\n  backend "local" {}\n}\n';

export const versionsFile = (minor: number, harm: Harm) => `terraform {
  required_providers {
    random = { source = "hashicorp/random", version = "3.${minor}.${PATCH[harm]}" }
  }
}
`;

export const localsFile = (revision: number) => `locals {\n  revision = ${revision}\n}\n`;

export function filesOf({ prod, edge }: Shape): Record<string, string> {
  const rules = prod === 'config' ? [{ paths: ['api'], workspaces: ['default', 'prod'] }] : [];
  return {
    'steadystate.json5': JSON.stringify({ rules }),
    CODEOWNERS: '* @maintainer\n',
    'api/main.tf': `${BACKEND}module "net" {\n  source = "../modules/net"\n}\n`,
    'web/main.tf': BACKEND,
    ...(edge && { 'edge/main.tofu': `${BACKEND}variable "net" {}\nmodule "net" {\n  source = var.net\n}\n` }),
    ...Object.fromEntries(
      FOLDERS.flatMap((folder) => [
        [`${folder}/versions.tf`, versionsFile(0, 'nowhere')],
        [`${folder}/locals.tf`, localsFile(0)],
      ]),
    ),
  };
}

export function statesOf({ prod, edge }: Shape): string[] {
  return ['api', 'web', ...(prod === 'none' ? [] : ['api:prod']), ...(edge ? ['edge'] : [])];
}

const READS: Record<string, Folder[]> = {
  api: ['api', 'modules/net'],
  'api:prod': ['api', 'modules/net'],
  web: ['web'],
  edge: ['modules/net'],
};

/** The text of every file that the state reads and that a history can change. */
export function inputsOf(state: string, read: ReadFile): string {
  return READS[state]!.flatMap((folder) => [read(`${folder}/versions.tf`), read(`${folder}/locals.tf`)]).join('\n');
}

/** What Terraform would find. */
export function planOf(state: string, read: ReadFile, drifted: ReadonlySet<string>): PlannedChange[] {
  const harmful = ['api:prod', 'edge'].includes(state) ? /"3\.\d+\.[12]"/ : /"3\.\d+\.2"/;
  return [
    ...(drifted.has(state) ? [change()] : []),
    ...(harmful.test(inputsOf(state, read)) ? [change('aws_eks_cluster.this', { cause: 'upgrade' })] : []),
  ];
}
