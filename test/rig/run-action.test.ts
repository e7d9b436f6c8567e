import { expect, test } from '@jest/globals';
import { writeFiles } from './files.ts';
import { peakRss } from './measure.ts';
import { Repo } from './repo.ts';
import { runAction, runnerTemp, startAction } from './run-action.ts';
import { tempDir } from './temp.ts';

const MANIFEST = `
inputs:
  github-token: { default: "\${{ github.token }}" }
  dry-run: { default: false }
  states: {}
runs: { using: node24, main: src/main.ts }
`;
const action = (script: string) => writeFiles(tempDir(), { 'action.yml': MANIFEST, 'src/main.ts': script });

test('a step gets its inputs and its job, and reports back', async () => {
  const repo = Repo.create({ 'main.tf': '' });
  const probe = action(`
    const { appendFileSync } = require('node:fs');
    appendFileSync(process.env.GITHUB_OUTPUT, 'env=' + JSON.stringify(process.env));
    appendFileSync(process.env.GITHUB_STEP_SUMMARY, '# Done');
    fetch(process.env.GITHUB_API_URL).catch((error) => console.error('::warning::' + error.cause.code));
    process.exitCode = 1;`);

  const result = await runAction(probe, {
    cwd: repo.dir,
    inputs: { states: 'a' },
    token: 't',
    event: { pull_request: { number: 7 } },
  });

  expect(result).toMatchObject({
    exitCode: 1,
    summary: '# Done',
    annotations: [{ level: 'warning', message: 'ECONNREFUSED' }],
  });
  const env = JSON.parse(result.outputs.env!);
  expect(env).toMatchObject({
    'INPUT_GITHUB-TOKEN': 't',
    'INPUT_DRY-RUN': 'false',
    INPUT_STATES: 'a',
    GITHUB_EVENT_NAME: 'pull_request',
    GITHUB_REF: 'refs/pull/7/merge',
    GITHUB_SHA: repo.sha(),
    RUNNER_TEMP: runnerTemp(repo.dir),
  });
  expect(env).not.toHaveProperty('JEST_WORKER_ID');
});

test('an undeclared input is refused', async () => {
  await expect(runAction(action(''), { cwd: tempDir(), inputs: { state: 'a' } })).rejects.toThrow('the input state');
});

test('a running step can be signalled', async () => {
  const running = await startAction(action('console.log("ready"); setInterval(() => {}, 1000);'), { cwd: tempDir() });
  await running.waitForOutput('ready');
  running.signal('SIGTERM');
  expect(await running.result).toMatchObject({ exitCode: null, signal: 'SIGTERM' });
});

test('peak memory is that of the step alone', async () => {
  const peakOf = async (script: string) =>
    (await peakRss((env) => runAction(action(script), { cwd: tempDir(), env }))).mebibytes;
  expect((await peakOf('Buffer.alloc(100 * 2 ** 20, 1);')) - (await peakOf(';'))).toBeGreaterThan(80);
});
