import { expect, test } from '@jest/globals';
import { writeFiles } from '#test/rig/files';
import { Repo } from '#test/rig/repo';
import { runCommand } from '#test/rig/run-command';
import { tempDir } from '#test/rig/temp';

const FILES = {
  '.github/CODEOWNERS': '* @acme/platform\n/services/api.v2/ @api-owner\nversions.tf\n!oops @nobody\n',
  CODEOWNERS: '* @unread\n',
  'services/api.v2/versions.tf': 'terraform {\n  backend "s3" {}\n}\n',
};

test('states, directories and files get the answer that triage and GitHub give', async () => {
  const paths = ['./services/api.v2/', 'services/api.v2:prod', 'services/api.v2/versions.tf', 'new/main.tf', '.'];
  const result = await runCommand(['owners', ...paths, '--json'], { cwd: Repo.create(FILES).dir });
  expect(result.json).toEqual({
    owners: {
      'services/api.v2': ['@api-owner'],
      'services/api.v2:prod': ['@api-owner'],
      'services/api.v2/versions.tf': [],
      'new/main.tf': ['@acme/platform'],
      '.': ['@acme/platform'],
    },
  });
  expect([result.exitCode, result.stderr]).toEqual([0, expect.stringContaining('.github/CODEOWNERS:4: GitHub skips')]);
});

test('with no path it shows every state and the line that decides, outside git too', async () => {
  const { stdout } = await runCommand(['owners'], { cwd: writeFiles(tempDir(), FILES) });
  expect(stdout).toContain('services/api.v2  @api-owner  .github/CODEOWNERS:2 /services/api.v2/');
});

test.each([
  [{ CODEOWNERS: '#'.repeat(3_000_001) }, 'a', 'limit of 3 MB'],
  [{ CODEOWNERS: Buffer.from('* @a', 'utf16le') }, 'a', 'Save it as UTF-8'],
  [{}, '../a', 'outside the repository'],
])('bad input gets one message (%#)', async (files, path, message) => {
  const { exitCode, stderr } = await runCommand(['owners', path], { cwd: writeFiles(tempDir(), files) });
  expect([exitCode, stderr.trim().split('\n')]).toEqual([1, [expect.stringContaining(message)]]);
});
