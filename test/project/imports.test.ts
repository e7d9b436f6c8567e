import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { PROJECT_ROOT } from '#test/rig/tools';

/** What ESLint says of a line that is put into a file. */
function complaints(file: string, line: string) {
  const args = [join(PROJECT_ROOT, 'node_modules/eslint/bin/eslint.js'), '--stdin', '--stdin-filename', file];
  // Otherwise typescript-eslint would parse the file on disk.
  const env = { ...process.env, TSESTREE_SINGLE_RUN: 'false' };
  return spawnSync(process.execPath, args, { cwd: PROJECT_ROOT, env, input: `${line}\n`, encoding: 'utf8' }).stdout;
}

test.each([
  ['packages/terraform/src/run/tool.ts', "import { a } from '#github/event';", 'Imports run one way'],
  ['packages/jobs/src/sweep/run.ts', "import { a } from '../plan/run.ts';", 'Jobs do not import one another'],
  [
    'packages/jobs/src/triage/text/issue.ts',
    "import { a } from '../../lock/run.ts';",
    'Jobs do not import one another',
  ],
  ['packages/core/src/errors.ts', "import type { Git } from './git.ts';", 'git.ts → errors.ts'],
])('ESLint refuses, in %s, %s', (file, line, complaint) => {
  expect(complaints(file, line)).toContain(complaint);
});
