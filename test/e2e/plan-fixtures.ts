import { join } from 'node:path';
import { readReports } from '#terraform/plan/report-files';
import type { Report } from '#terraform/plan/report';
import { TOOL_PATH } from '#test/rig/environment';
import { writeFiles } from '#test/rig/files';
import { runnerTemp } from '#test/rig/run-action';
import { tempDir } from '#test/rig/temp';

export const BACKEND = 'terraform {\n  backend "local" {}\n}\n';

export const data = (input: string, name = 'a') => `resource "terraform_data" "${name}" {\n  input = ${input}\n}\n`;

export const requiring = (provider: string, version: string) =>
  `terraform {\n  required_providers {\n    ${provider} = { source = "hashicorp/${provider}", version = "${version}" }\n  }\n}\n`;

export const byState = (reports: Report[]) => Object.fromEntries(reports.map((report) => [report.state, report]));

/** What the steps in this checkout left in the default folder. */
export const writtenReports = (checkout: string) =>
  byState(readReports(join(runnerTemp(checkout), 'steadystate/reports')).reports);

/** Puts a script in front of Terraform, as a version manager does. The script goes on to the real program. */
export function shim(script: string): { PATH: string } {
  const executable = `#!/bin/sh\n${script}\nPATH='${TOOL_PATH}' exec terraform "$@"\n`;
  return { PATH: `${writeFiles(tempDir(), { terraform: { executable } })}:${TOOL_PATH}` };
}
