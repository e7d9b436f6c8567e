import { afterEach, beforeEach, describe, expect, test } from '@jest/globals';
import type { Settings } from '#core/config';
import type { PlannedChange } from '#terraform/plan/report';
import { change, stateOf, TriageRig, type Plan } from '#test/rig/triage';

let rig: TriageRig;
beforeEach(async () => void (rig = await TriageRig.start()));
afterEach(() => rig.github.stop());

const DELETED = change('aws_dynamodb_table.orders', { action: 'create', attributes: [], deletedOutside: true });
const FOLLOWER = change('aws_iam_policy.app', { attributes: ['policy'], follows: [DELETED.address] });
const UNAPPLIED = change('aws_a.new', { action: 'create', attributes: [], cause: 'unapplied' });
const HARMLESS = change('output.tags', { attributes: [], cause: undefined, harmless: true });
const valued = (before: string, address?: string) => change(address, { values: [{ path: 'tags.Team', before }] });
const SHOWN = { showValues: true };

async function sweep(plan: Plan, settings: Settings = {}, { emptyState = false, inputs = {} } = {}) {
  const facts = rig.nextSweep({ api: plan }, { states: [stateOf('api', { settings })] });
  const reports = facts.reports.map((report) => ({ ...report, ...(emptyState && { emptyState }) }));
  const { outputs } = await rig.triageSweep({ ...facts, reports }, { inputs });
  return { ...outputs, body: rig.issues()[0]!.body };
}

async function commentOn(head: PlannedChange[], settings: Settings = {}) {
  const pull = rig.github.openPullRequest({ files: { 'api/v.tf': '' } });
  const outcome = await rig.pullRequest(
    pull,
    { api: { head, base: head } },
    { states: [stateOf('api', { settings })] },
  );
  return { outcome, body: pull.comments[0]!.body };
}

describe('what is said', () => {
  test.each([DELETED, { ...DELETED, deletedOutside: undefined }])(
    'a deletion is not undone by an apply',
    async (one) => {
      const { body } = await sweep([FOLLOWER, one]);
      expect(body).toContain('**Likely cause: changed outside Terraform** (`manual`)');
      expect(body).toMatch(
        /orders` \| create .*\n\| ↳ `aws_iam_policy.app` .* changed outside Terraform: follows from/,
      );
      expect(body.match(/Likely cause: /g)).toHaveLength(1);
      expect(body).not.toMatch(/To undo it|never applied|steadystate fix/);
      for (const text of [body, rig.dashboard().body, (await commentOn([FOLLOWER, one])).body])
        expect(text).toContain('was deleted outside Terraform; applying makes a new, empty one');
    },
  );

  test('with mixed findings there is one apply, after all that it would do', async () => {
    const { body } = await sweep([UNAPPLIED, change(), DELETED, HARMLESS]);
    const [before, after] = body.split('**An apply takes the whole plan:**') as [string, string];
    expect(before).not.toMatch(/terraform apply|, apply|Apply it/);
    expect(before).toContain('`steadystate fix api`');
    expect(after).toMatch(/^ it makes what was deleted anew, empty, and it undoes .* and it carries out/);
    expect(after.match(/terraform apply.*/g)).toEqual(['terraform apply -input=false']);
  });

  test('a resource that was changed both by hand and in the code says which is which', async () => {
    const values = [
      { path: 'ingress', before: 'port 22' },
      { path: 'ingress', after: 'port 443', unapplied: true as const },
    ];
    const { body } = await sweep([change('a.b', { partlyUnapplied: true, values })], SHOWN);
    expect(body).toMatch(/and in part merged[^]*`port 22` was added[^]*`port 443` would be added/);
    expect(body).toContain('it undoes what was changed by hand, and it carries out what was merged');
  });

  test('it says so when an apply would also undo what ignoreDrift leaves out', async () => {
    const { body } = await sweep([UNAPPLIED, change()], { ignoreDrift: ['*.tags'] });
    expect(body).toContain('it carries out what was merged, and it makes the changes that ignoreDrift keeps out');
  });

  test('what passes on a change that is not in the plan is accepted by an apply, not undone', async () => {
    const { body } = await sweep([FOLLOWER]);
    expect(body).toContain('`aws_dynamodb_table.orders` was changed by hand');
    expect(body).toContain('To accept it, apply');
  });

  test('an empty state gets no way to apply, not even the remedy', async () => {
    const { body } = await sweep([UNAPPLIED], { remedy: 'atlantis apply' }, { emptyState: true });
    expect(body).toMatch(/really new[^]*terraform workspace list/);
    expect(body).not.toMatch(/(terraform|atlantis) apply|merged, never/);
    for (const text of [body, rig.dashboard().body])
      expect(text).toContain('The state is empty: check the key and workspace first');
  });

  test('what is harmless is called so', async () => {
    const { body } = await sweep([HARMLESS]);
    for (const text of [body, (await commentOn([HARMLESS])).body])
      expect(text).toMatch(/Harmless[^]*apply -refresh-only/);
    expect(body + rig.dashboard().body).not.toContain('never applied');
  });

  test.each([
    ['false', SHOWN, [change()], []],
    ['true', {}, [change()], ['recheck']],
    ['true', SHOWN, [change()], ['recheck', 'fix']],
    ['true', SHOWN, 'No credentials', ['recheck']],
  ])('with commands: %s and %j, it offers only what is answered', async (commands, settings, plan, offered) => {
    const { body } = await sweep(plan, settings, { inputs: { commands } });
    expect(body.match(/(?<=`\/steadystate )\w+/g) ?? []).toEqual(offered);
  });

  test('a remedy replaces the commands and not the warnings, and only its code is markup', async () => {
    const remedy =
      'Ask @all <b>in</b> #1: `atlantis apply -d {path} -w {workspace}`.\n\n```sh\nmake {path}\n```\n{path}';
    const path = 'a`@b <!-- c';
    const states = [stateOf('api', { path, settings: { remedy } })];
    await rig.sweep({ api: [DELETED, change('a.b', { action: 'delete', cause: 'unapplied' })] }, { states });
    const { body } = rig.issues()[0]!;
    expect(body).toMatch(/destroys resources[^]*new, empty one[^]*An apply takes the whole plan/);
    expect(body).not.toContain('terraform ');
    expect(body.replaceAll('\u2060', '~')).toContain(
      'Ask `@all` &lt;b&gt;in&lt;/b&gt; `#1`: `` atlantis apply -d a`@b <~!-- c -w default ``.\n\n' +
        '```\nmake a`@b <~!-- c\n```\n\n`` a`@b `` &lt;!-- c',
    );
  });
});

describe('values', () => {
  test('are shown only where the config says so, whatever the report holds', async () => {
    const hidden = [(await sweep([valued('blue')])).body, await commentOn([valued('blue')]), rig.dashboard().body];
    expect(JSON.stringify(hidden)).not.toContain('blue');
    const { body } = await sweep([valued('blue')], SHOWN);
    for (const text of [body, (await commentOn([valued('blue')], SHOWN)).body])
      expect(text).toContain('`tags.Team`: `blue` was added');
    expect(body.split('\n')[0]).not.toContain('blue');
  });

  test('never crowd out the advice', async () => {
    const many = Array.from({ length: 3000 }, (_, index) => valued('é'.repeat(200), `aws_a.r${index}`));
    const { body } = await sweep([...many, DELETED], SHOWN);
    expect(Buffer.byteLength(body)).toBeLessThan(32_000);
    expect(body).toMatch(/\| `aws_dynamodb_table.orders`[^]*more values[^]*new, empty one[^]*terraform apply/);
    expect((await commentOn([...many, DELETED], SHOWN)).body).toMatch(/new, empty one[^]*more values/);
  });

  test.each<[string, Plan, boolean]>([
    ['the drift is the same', [valued('blue')], false],
    ['the issue is closed as not planned', [valued('blue')], true],
    ['the plan fails', 'No credentials', false],
    ['the plan is empty', [], false],
  ])('go when showValues is turned off and %s', async (_, plan, isDismissed) => {
    await sweep([valued('blue')], SHOWN);
    if (isDismissed) rig.github.close(rig.issues()[0]!, 'not_planned');
    const { body } = await sweep(plan);
    expect(body).not.toContain('blue');
    expect(body).toContain('|\n\n### How to fix it');
    expect(rig.issues()[0]!.state).toBe(isDismissed || plan.length === 0 ? 'closed' : 'open');
  });

  test('do not reopen what a person closed as not planned', async () => {
    await sweep([valued('blue')], SHOWN);
    rig.github.close(rig.issues()[0]!, 'not_planned');
    expect(await sweep([valued('green')], SHOWN)).toMatchObject({ opened: 0, updated: 0 });
  });
});

describe('an issue is rewritten', () => {
  test('once for new values, a new finding and a new remedy', async () => {
    await sweep([valued('blue'), change('a.b')], SHOWN);
    const unapplied = change('a.b', { cause: 'unapplied' });
    const steps: [Plan, Settings][] = [
      [[valued('green'), change('a.b')], SHOWN],
      [[valued('green'), unapplied], SHOWN],
      [[valued('green'), unapplied], { ...SHOWN, remedy: 'Ask.' }],
    ];
    for (const [plan, settings] of steps)
      expect([(await sweep(plan, settings)).updated, (await sweep(plan, settings)).updated]).toEqual([1, 0]);
  });

  test.each([
    [0, [change(), UNAPPLIED], {}],
    [1, [DELETED], {}],
    [1, [change()], { remedy: 'Ask.' }],
  ])('%i times if release 1.0.0 wrote it about %j', async (updated, plan, settings) => {
    const { body } = await sweep(plan);
    rig.github.edit(rig.issues()[0]!, { body: body.replace(/"finding":"\w+","advice":"\w+",/, '') });
    expect(await sweep(plan, settings)).toMatchObject({ updated });
  });
});
