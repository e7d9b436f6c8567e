import { describe, expect, test } from '@jest/globals';
import { commandScript } from '#test/rig/entry-points';
import { cleanEnv } from '#test/rig/environment';
import { run } from '#test/rig/process';
import { Repo } from '#test/rig/repo';
import { runAction } from '#test/rig/run-action';
import { runCommand } from '#test/rig/run-command';
import { automerge, BUMP, repository } from './automerge-rig.ts';

const ROOT = 'terraform {\n  backend "local" {}\n}\n';
const { dir: cwd } = Repo.create({ 'api/main.tf': ROOT, '##[error]x/main.tf': ROOT });

describe('the command', () => {
  test.each([
    [['staets'], 'Did you mean states?'],
    [['states', '--bsae', 'main'], 'Did you mean --base?'],
    [['states', '--tool', 'tofo'], 'Did you mean "tofu"?'],
    [['-C', 'nowhere', 'states'], '"nowhere", which is not a directory'],
    [['automerge', '--pull-request', '1'], 'also reads GITHUB_TOKEN'],
  ])('explains %j', async (args, message) => {
    expect(await runCommand(args, { cwd })).toMatchObject({
      exitCode: 1,
      stdout: '',
      stderr: expect.stringContaining(message),
    });
  });

  test('has examples in its help', async () => {
    expect((await runCommand(['guard', '--help'], { cwd })).stdout).toMatch(/Examples:\n.*\n {2}steadystate guard/);
  });

  test('takes a flag as a workflow spells it', async () => {
    expect(await runCommand(['states', '--all=true', '--dry-run', 'false'], { cwd })).toMatchObject({ exitCode: 0 });
  });

  test('says nothing of a closed pipe', async () => {
    const script = 'set -o pipefail; node "$0" states | true';
    const result = await run('bash', ['-c', script, commandScript()], { cwd, env: await cleanEnv() });
    expect(result).toMatchObject({ exitCode: 0, stderr: '' });
  });

  test('has colour on a terminal, unless NO_COLOR is set', async () => {
    // Python's pty module lends the command a terminal.
    const args = ['-c', 'import pty, sys; pty.spawn(sys.argv[1:])', 'node', commandScript(), 'states'];
    const shown = async (env: object) =>
      (await run('python3', args, { cwd, env: { ...(await cleanEnv()), TERM: 'xterm-256color', ...env } })).stdout;
    expect(await shown({})).toContain('\u001b[1m');
    expect(await shown({ NO_COLOR: '1' })).toMatch(/^\P{Cc}*api/mu);
    expect(await shown({ NO_COLOR: '1' })).not.toContain('\u001b');
  });

  test("issues no workflow command from a `run:` step, whatever a state's name", async () => {
    for (const args of [['states'], ['states', '--json']]) {
      const { stdout } = await runCommand(args, { cwd, env: { GITHUB_ACTIONS: 'true' } });
      expect(stdout).toContain('error]x');
      expect(stdout).not.toContain('##[');
    }
  });
});

describe('an action', () => {
  test('refuses a mistyped input, which the runner only warns of', async () => {
    const { exitCode, annotations } = await runAction('list-states', { cwd, env: { INPUT_DRY_RUN: 'true' } });
    expect([exitCode, annotations]).toMatchObject([
      1,
      [{ message: 'There is no input "dry_run". Did you mean "dry-run"?' }],
    ]);
  });

  test("works at Enterprise Server's addresses", async () => {
    const github = await repository();
    const env = { GITHUB_API_URL: `${github.url}/api/v3`, GITHUB_GRAPHQL_URL: `${github.url}/api/graphql` };
    expect(await automerge(github, github.openPullRequest({ files: BUMP }), { env })).toMatchObject({
      result: 'enabled',
    });
  });
});
