import { execFileSync } from 'node:child_process';
import { beforeAll, expect, test } from '@jest/globals';
import { PROJECT_ROOT } from '#test/rig/tools';

const CASES = [
  ['packages/terraform/src/run/tool.ts', "import { a } from '#github/event';", 'Imports run one way'],
  ['packages/jobs/src/sweep/run.ts', "import { a } from '../plan/run.ts';", 'Jobs do not import one another'],
  [
    'packages/jobs/src/triage/text/issue.ts',
    "import { a } from '../../lock/run.ts';",
    'Jobs do not import one another',
  ],
  ['packages/core/src/errors.ts', "import type { Git } from './git.ts';", 'git.ts → errors.ts'],
] as const;

// One process for all, since loading the project's types takes seconds.
const LINT = `
import { ESLint } from 'eslint';
const [eslint, said] = [new ESLint(), {}];
for (const [filePath, line] of ${JSON.stringify(CASES)}) {
  const [{ messages }] = await eslint.lintText(line, { filePath });
  said[filePath] = messages.map(({ message }) => message).join();
}
console.log(JSON.stringify(said));
`;

/** What ESLint says of each file that holds its line. */
let complaints: Record<string, string>;
beforeAll(() => {
  // Otherwise typescript-eslint would parse the file on disk.
  const env = { ...process.env, TSESTREE_SINGLE_RUN: 'false' };
  const args = ['--input-type=module', '--eval', LINT];
  complaints = JSON.parse(execFileSync(process.execPath, args, { cwd: PROJECT_ROOT, env, encoding: 'utf8' }));
});

test.each(CASES)('ESLint refuses, in %s, %s', (file, _, complaint) => {
  expect(complaints[file]).toContain(complaint);
});
