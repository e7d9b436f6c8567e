import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { PROJECT_ROOT } from '#test/rig/tools';

const read = (file: string) => readFileSync(join(PROJECT_ROOT, file), 'utf8');
const actions = readdirSync(join(PROJECT_ROOT, 'actions'));

test('action.yml, the tables in the READMEs and the JSON Schemas are as `npm run generate` writes them', () => {
  const script = `import { generatedFiles } from './scripts/generated-files.ts';
    console.log(JSON.stringify([...(await generatedFiles())]));`;
  const printed = execFileSync(process.execPath, ['--input-type=module', '--eval', script], { cwd: PROJECT_ROOT });
  const generated = new Map<string, string>(JSON.parse(printed.toString()));
  for (const [file, text] of generated) expect([file, read(file)]).toEqual([file, text]);
  expect([...generated.keys()]).toEqual(expect.arrayContaining(actions.map((name) => `actions/${name}/action.yml`)));
});

test.each(['list-states', 'terraform-plan', 'version-file-guard', 'plan-guard'])(
  '%s never calls GitHub, so its bundle has no Octokit',
  (name) => {
    expect(read('dist/drift-triage/index.js')).toContain('octokit-core.js');
    expect(read(`dist/${name}/index.js`)).not.toContain('octokit-core.js');
  },
);

test('dist/ is under 20 MB, since every job downloads it', () => {
  const files = readdirSync(join(PROJECT_ROOT, 'dist'), { recursive: true, withFileTypes: true });
  const sizes = files
    .filter((file) => file.isFile())
    .map((file) => readFileSync(join(file.parentPath, file.name)).length);
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(20_000_000);
});
