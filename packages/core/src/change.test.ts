import { describe, expect, test } from '@jest/globals';
import { ISOLATED_GIT, TOOL_PATH } from '#test/rig/environment';
import { writeFiles } from '#test/rig/files';
import { Repo } from '#test/rig/repo';
import { tempDir } from '#test/rig/temp';
import { changeSince, type Change } from './change.ts';
import { Git } from './git.ts';
import { resolveCommit } from './history.ts';
import { commitTree, readMany, workTree } from './tree.ts';

const open = ({ dir }: { dir: string }) => Git.open(dir, { env: { PATH: TOOL_PATH, ...ISOLATED_GIT } });
const paths = ({ files }: Change) => files.map(({ path }) => path).sort();
const numbered = (count: number) => Object.fromEntries(Array.from({ length: count }, (_, n) => [`f/${n}`, `${n}`]));

describe('a change', () => {
  test('has both sides of a rename, odd names, and more than 3,000 files', async () => {
    const repo = Repo.create({ 'old.tf': 'same' });
    repo.branch('change');
    repo.commit({ 'old.tf': null, 'né "w"\n.tf': 'same', ...numbered(3100) });
    const change = await changeSince(await open(repo), 'main', 'change');
    expect(change.files).toHaveLength(3102);
    expect(change.files).toContainEqual({ path: 'old.tf', before: 'file', after: undefined });
    expect(await change.after.read(['né "w"\n.tf', 'old.tf', 'f'])).toEqual(new Map([['né "w"\n.tf', 'same']]));
  });

  test('of the work tree has uncommitted files, but not ignored or downloaded ones', async () => {
    const repo = Repo.create({ '.gitignore': 'ignored', edited: '1', 'folder/gone': '', same: '' });
    repo.write({
      edited: '2',
      folder: 'a file now',
      same: '',
      link: { symlink: 'same' },
      ignored: '',
      '.terraform/x.tf': '',
    });
    const change = await changeSince(await open(repo), 'main');
    expect(paths(change)).toEqual(['edited', 'folder', 'folder/gone', 'link']);
    expect(Object.fromEntries(await change.after.files())).toEqual({
      '.gitignore': 'file',
      edited: 'file',
      folder: 'file',
      same: 'file',
      link: 'symlink',
    });
  });

  test('names a base that does not exist', async () => {
    await expect(changeSince(await open(Repo.create()), '--nope')).rejects.toThrow('"--nope" is not a commit here');
  });
});

describe('a shallow checkout', () => {
  const origin = Repo.create({ start: '' });
  const fork = origin.sha();
  origin.branch('change');
  origin.commit({ ours: '' });
  origin.checkout('main');
  for (let count = 0; count < 55; count++) origin.git('commit', '--allow-empty', '-m', 'Later');
  const base = origin.commit({ theirs: '' });

  test.each(['main', 'origin/main', base])('is deepened to the merge base with %s', async (name) => {
    const change = await changeSince(await open(origin.clone('--depth=1', '--branch=change')), name);
    expect([change.base, paths(change)]).toEqual([fork, ['ours']]);
  });

  test('is deepened for HEAD~1', async () => {
    expect(await resolveCommit(await open(origin.clone('--depth=1', '--branch=change')), 'HEAD~1')).toBe(fork);
  });
});

describe('a tree', () => {
  test('read in bulk shows edits, also those that git was told to overlook', async () => {
    const repo = Repo.create(numbered(250));
    repo.git('update-index', '--assume-unchanged', 'f/2');
    repo.write({ 'f/1': 'edited', 'f/2': 'hidden', 'f/3': null, 'f/new': 'new' });
    const texts = await readMany(workTree(await open(repo)), [...Object.keys(numbered(250)), 'f/new']);
    expect(['0', '1', '2', '3', 'new'].map((name) => texts.get(`f/${name}`))).toEqual([
      '0',
      'edited',
      'hidden',
      undefined,
      'new',
    ]);
  });

  test('read in bulk shows what a filter has decoded', async () => {
    const repo = Repo.create();
    repo.git('config', 'filter.code.clean', 'tr 0-9 a-j');
    repo.commit({ '.gitattributes': 'f/* filter=code', ...numbered(1) });
    const texts = await readMany(workTree(await open(repo)), Object.keys(numbered(250)));
    expect([repo.git('show', 'HEAD:f/0'), texts.get('f/0')]).toEqual(['a', '0']);
  });

  test('refuses a file past the limit', async () => {
    const git = await open(Repo.create({ big: '12345' }));
    for (const tree of [workTree(git), commitTree(git, 'HEAD')]) {
      await expect(tree.read(['big'], { bytes: 4, label: 'four bytes' })).rejects.toThrow(
        'big: The file is larger than four bytes.',
      );
    }
  });

  test('read again follows a name that has moved, finds what has been fetched, and keeps to the limit', async () => {
    const origin = Repo.create({ a: 'one' });
    const clone = origin.clone();
    const [git, first, second] = [await open(clone), origin.sha(), origin.commit({ b: 'two' })];
    const read = async (name: string) => Object.fromEntries(await commitTree(git, name).read(['a', 'b']));
    const list = async (name: string) => [...(await commitTree(git, name).files()).keys()];
    const seen = async () => [await git.commitOf('HEAD'), await list('HEAD'), await read('HEAD'), await read(second)];
    expect(await seen()).toEqual([first, ['a'], { a: 'one' }, {}]);

    clone.git('fetch');
    const third = clone.commit({ a: null, c: '' });
    expect(await seen()).toEqual([third, ['c'], {}, { a: 'one', b: 'two' }]);
    await expect(commitTree(git, second).read(['a'], { bytes: 2, label: 'two bytes' })).rejects.toThrow('two bytes');
  });

  test('is listed outside a repository, where there is no change', async () => {
    const git = await open({ dir: writeFiles(tempDir(), { 'a/main.tf': '', 'a/.terraform/x.tf': '' }) });
    expect([...(await workTree(git).files()).keys()]).toEqual(['a/main.tf']);
    await expect(changeSince(git, 'main')).rejects.toThrow('is not a git repository');
  });
});
