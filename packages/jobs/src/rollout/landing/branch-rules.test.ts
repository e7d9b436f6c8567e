import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from '@jest/globals';
import { parseInputs } from '#core/inputs';
import { tempDir } from '#test/rig/temp';
import { run as mergeCheck } from '#jobs/automerge/run';
import { spec as mergeCheckSpec } from '#jobs/automerge/spec';
import { BACKEND, names, NEW, OLD, pin, start, TO } from '#test/rig/landing';

describe("the branch's rules", () => {
  test('a code owner approves with approve-token, and no approval is left for a later push to use', async () => {
    const { rig, github, versionOf } = await start(['a'], {
      files: { '.github/CODEOWNERS': '* @machine\n' },
      rules: { requireCodeOwnerReview: true, requiredApprovals: 1, requiredChecks: ['ci'] },
    });
    const inputs = { 'approve-token': github.addUser('machine') };
    await rig.run({ ...TO, ...inputs });
    const pull = github.pullRequests()[0]!;
    expect(pull.reviews).toMatchObject([{ author: 'machine', state: 'DISMISSED' }]);

    github.setCheck(pull, { name: 'ci', conclusion: 'success' });
    expect(await rig.run()).toMatchObject({ status: 'failed', headline: expect.stringContaining('approve-token') });
    await rig.run(inputs);
    expect([versionOf('a'), github.pullRequests().length, rig.planned]).toEqual([NEW, 1, ['a']]);
  });

  test("it joins a merge queue, whose check passes until the base changes a state's inputs", async () => {
    const { rig, github, versionOf, expectRest } = await start(['a'], { rules: {} });
    github.configure({ mergeQueue: true });
    const { json } = await rig.run(TO);
    expect(json).toMatchObject({ landed: [], waiting: [{ state: 'a', why: 'It is in the merge queue.' }] });
    await expectRest();

    const check = async () => {
      const event = github.mergeGroupEvent(github.pullRequests()[0]!);
      const file = join(tempDir(), 'event.json');
      writeFileSync(file, JSON.stringify(event));
      const context = rig.context(github.checkout(event.merge_group.head_ref.replace('refs/heads/', '')));
      github.deleteRef(event.merge_group.head_ref);
      const env = { ...context.env, GITHUB_EVENT_NAME: 'merge_group', GITHUB_EVENT_PATH: file };
      const inputs = parseInputs(mergeCheckSpec.inputs, (name) => ({ 'github-token': github.tokens.app })[name]);
      return (await mergeCheck(inputs, { ...context, env })).headline;
    };
    github.commit({ files: { 'README.md': 'Moved on' } });
    expect(await check()).toContain('leaves a as planned');
    github.commit({ files: { 'a/main.tf': `${BACKEND}# edited\n` } });
    expect(await check()).toContain('other inputs than were planned');

    await rig.run();
    github.runMergeQueue();
    await rig.run();
    expect(github.pullRequests().map(({ merged }) => merged)).toEqual([false, true]);
    expect([versionOf('a'), github.refs(), rig.planned]).toEqual([NEW, ['refs/heads/main'], ['a', 'a']]);
  });

  test('it waits for a required check, and never turns auto-merge on or leaves it on', async () => {
    const { rig, github, at } = await start(['a'], { rules: { requiredChecks: ['ci'] } });
    at(/GET .*pulls\/1$/, () => github.enableAutoMerge(1, 'renovate[bot]'));
    const passesAt = rig.clock.now() + 120_000;
    github.beforeRequest(() => rig.clock.now() > passesAt && github.setCheck(1, { name: 'ci', conclusion: 'success' }));
    await rig.run(TO);
    expect(github.merges).toMatchObject([{ via: 'direct' }]);
    expect(github.calls.filter(({ name }) => name.includes('enablePullRequestAutoMerge'))).toEqual([]);
  });

  test('a check that fails fails the run, and the same pull request merges once it passes', async () => {
    const { rig, github, at } = await start(['a'], { rules: { requiredChecks: ['ci'] } });
    at(/GET .*pulls\/1$/, () => github.setCheck(1, { name: 'ci', conclusion: 'failure' }));
    expect(await rig.run(TO)).toMatchObject({ failsStep: true, headline: expect.stringContaining('#1: ') });
    github.edit(1, { body: `Looking into it.\n${github.pullRequest(1).body}` });
    github.setCheck(1, { name: 'ci', conclusion: 'success' });
    await rig.run();
    expect([github.merges.map(({ number }) => number), rig.planned]).toEqual([[1], ['a']]);
  });

  test('after checks that outlast the wait, a later run rebuilds what must be up to date, with no plan', async () => {
    const { rig, github, versionOf } = await start(['a'], { rules: { requiredChecks: ['ci'], requireUpToDate: true } });
    expect(await rig.run(TO)).toMatchObject({ status: 'ok', json: { waiting: [{ why: 'It waits for ci.' }] } });
    github.commit({ files: { 'README.md': 'Moved on' } });
    await rig.run();
    github.setCheck(github.pullRequests('open')[0]!, { name: 'ci', conclusion: 'success' });
    await rig.run();
    expect(github.pullRequests().map(({ merged }) => merged)).toEqual([false, true]);
    expect([versionOf('a'), rig.planned, github.refs()]).toEqual([NEW, ['a'], ['refs/heads/main']]);
  });

  test("slow checks do not make a run outlast the App's token", async () => {
    const tags = names('m', 3);
    const call = (name: string, tag: string) =>
      `${BACKEND}module "m" {\n  source = "git::https://example.com/${name}.git?ref=v${tag}"\n}\n`;
    const files = Object.fromEntries(
      tags.flatMap((name) => [
        [`${name}/main.tf`, call(name, OLD)],
        [`z/${name}/main.tf`, call(name, NEW)],
      ]),
    );
    const { rig, github } = await start([], { files, rules: { requiredChecks: ['ci'] } });
    github.beforeRequest(() => {
      for (const pull of github.pullRequests('open'))
        if (rig.clock.now() - Date.parse(pull.createdAt) > 25 * 60_000)
          github.setCheck(pull, { name: 'ci', conclusion: 'success' });
    });
    const started = rig.clock.now();
    await rig.run({ to: tags.map((name) => `${name}@${NEW}`).join(), wait: '30m' });
    expect([github.pullRequests().map(({ merged }) => merged), rig.clock.now() - started < 45 * 60_000]).toEqual([
      [true, false, false],
      true,
    ]);
  });

  test('a group of over 150 states stays whole and on record, and each pull request lets its checks start', async () => {
    const callers = names('shared/s', 151);
    const call = `${BACKEND}module "m" {\n  source = "../../modules/m"\n}\n`;
    const files = {
      'modules/m/main.tf': pin(OLD),
      ...Object.fromEntries(callers.map((path) => [`${path}/main.tf`, call])),
    };
    const { rig, github } = await start(['a'], { files });
    const stop = github.beforeRequest(() => {
      for (const pull of github.pullRequests('open'))
        if (rig.clock.now() - Date.parse(pull.createdAt) >= 8000) github.setCheck(pull, { name: 'optional' });
    });
    await rig.run(TO);
    expect(github.merges).toEqual([]);

    stop();
    for (const pull of github.pullRequests()) github.setCheck(pull, { name: 'optional', conclusion: 'success' });
    await rig.run();
    const [one, many] = github.pullRequests();
    expect([one, many]).toMatchObject([
      { merged: true },
      { merged: true, title: expect.stringContaining('151 states') },
    ]);
    const record = [many!.body, ...many!.comments.map(({ body }) => body)].join('\n');
    expect(record.match(/(?<=^\| `)shared\/s\d+/gm)).toEqual(callers.sort());
  });
});
