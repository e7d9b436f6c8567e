import { expect, test } from '@jest/globals';
import { Git } from '#core/git';
import { GIT_ENV, Repo } from '#test/rig/repo';
import { checkUnchanged, snapshot, writeEdits } from './work-tree.ts';

const ROOT = 'terraform {\n  backend "local" {}\n}\n';

function checkout() {
  const repo = Repo.create({
    'a/main.tf': `${ROOT}module "m" {\n  source = "../m"\n}\n`,
    'b/main.tf': ROOT,
    'm/main.tf': '',
  });
  return { repo, git: new Git(repo.dir, true, { env: GIT_ENV }) };
}

test('only what an edited state reads must stay as it was planned', async () => {
  const { repo, git } = checkout();
  repo.write({ 'a/uncommitted.tf': '' });
  const start = await snapshot(git);
  repo.write({ 'b/main.tf': `${ROOT}# saved\n` });
  await checkUnchanged(git, start, ['a']);

  repo.write({ 'm/main.tf': '# saved\n', 'a/new.auto.tfvars': 'n = 1\n' });
  await expect(checkUnchanged(git, start, ['a'])).rejects.toThrow(/a\/new.auto.tfvars.*m\/main.tf changed during/);
});

test('no file is written if one has changed, or after Ctrl-C', () => {
  const { repo, git } = checkout();
  const edit = { file: 'b/main.tf', before: ROOT, after: '' };
  const stale = { file: 'm/main.tf', before: '# as it was\n', after: '# new\n' };
  expect(() => writeEdits(git, [edit, stale], new AbortController().signal)).toThrow('m/main.tf changed during');
  expect(() => writeEdits(git, [edit], AbortSignal.abort())).toThrow('aborted');
  expect(repo.uncommitted()).toEqual([]);
});
