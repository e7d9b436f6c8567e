import { afterEach, beforeEach, describe, expect, test } from '@jest/globals';
import { paragraph } from '#core/document';
import { change, reportOf, stateOf, TriageRig } from '#test/rig/triage';

let rig: TriageRig;
beforeEach(async () => void (rig = await TriageRig.start()));
afterEach(() => rig.github.stop());

const TITLE = 'Update aws to v6.1';
const DRIFT = [change()];
const UPGRADE = [change('aws_eks_cluster.main', { attributes: ['version'], cause: 'upgrade' })];
const DRIFTED = { api: { head: [...DRIFT, ...UPGRADE], base: DRIFT } };
const UPGRADED = { api: { head: UPGRADE, base: [] } };
const EMPTY = { api: { head: [] } };

const update = (options = {}) => rig.github.openPullRequest({ title: TITLE, files: { 'api/v.tf': '' }, ...options });

async function heldBack() {
  const pull = update();
  await rig.pullRequest(pull, DRIFTED);
  return { pull, issue: rig.issues()[0]! };
}

describe('drift that was already there', () => {
  test('gets an issue, then a comment, and then the pull request is closed', async () => {
    const pull = update();
    expect(await rig.writesOf(() => rig.pullRequest(pull, DRIFTED))).toEqual([
      'POST issues',
      'POST issues/1/comments',
      'PATCH pulls/1',
    ]);
    const issue = rig.issues()[0]!;
    expect(issue.assignees).toEqual(['api-owner']);
    expect(issue.body).toContain(`- #1 \`${TITLE}\``);
    expect(issue.body).not.toContain('aws_eks_cluster');
    expect(pull.comments[0]!.body).toContain(`see #${issue.number}`);
    expect(await rig.writesOf(() => rig.pullRequest(pull, DRIFTED))).toEqual([]);
  });

  test.each([1, 2, 3])('a run killed after write %i is finished by the next', async (writes) => {
    const pull = update();
    expect(await rig.killedAfter(writes, (signal) => rig.pullRequest(pull, DRIFTED, { signal }))).toBe(true);
    await rig.pullRequest(pull, DRIFTED);
    expect([pull.state, pull.comments.length, rig.issues().length]).toEqual(['closed', 1, 1]);
  });

  test("joins the sweep's issue, and shows on the dashboard", async () => {
    await rig.sweep({ api: DRIFT });
    const { pull } = await heldBack();
    await rig.sweep({ api: DRIFT });
    expect(rig.issues()).toHaveLength(1);
    expect(rig.dashboard().body).toContain(`| #${pull.number} \`${TITLE}\` | \`api\` #1 |`);
  });

  test.each([2, 6])('%i runs at once lose no update', async (length) => {
    await rig.sweep({ api: DRIFT });
    const pulls = Array.from({ length }, (_, index) => update({ title: `Update provider ${index}` }));
    await Promise.all(pulls.map((pull) => rig.pullRequest(pull, DRIFTED)));
    await rig.sweep({ api: [] });
    for (const pull of pulls) expect(pull.title).toContain('released');
  });

  test('with close: changed, needs no base plan', async () => {
    const outcome = await rig.pullRequest(update(), { api: { head: UPGRADE } }, { inputs: { close: 'changed' } });
    expect(outcome.outputs).toMatchObject({ 'pull-request': 'closed', opened: 1 });
  });

  test.each(['steadystate[bot]', 'maintainer'])("our own commit as %s is not a person's", async (as) => {
    const pull = update();
    rig.github.push(pull, { 'api/.terraform.lock.hcl': '' }, { as, signed: true });
    await rig.pullRequest(pull, DRIFTED, { token: rig.github.tokens.maintainer });
    expect(pull.state).toBe('closed');
  });

  test('a dry run only says so', async () => {
    const outcome = await rig.pullRequest(update(), DRIFTED, { inputs: { 'dry-run': 'true' } });
    expect(outcome.outputs).toMatchObject({ 'pull-request': 'closed', opened: 1 });
    expect(rig.github.calls.writes()).toEqual([]);
  });
});

describe('it stays open for its owners', () => {
  const ignoring = [stateOf('api', { settings: { ignoreDrift: ['aws_s3_bucket.logs'] } })];
  test.each([
    ['The update itself causes', UPGRADED, {}, 0],
    ['The update itself causes', DRIFTED, { states: ignoring }, 0],
    ['ignoreDrift covers', { api: { head: DRIFT } }, { states: ignoring, inputs: { close: 'changed' } }, 0],
    ['Only some of its states', { ...DRIFTED, web: { head: [] } }, {}, 1],
    ['no successful plan of the base', { api: { head: DRIFT } }, {}, 0],
    ['no successful plan of the base', { api: { head: DRIFT, base: 'No credentials' } }, {}, 0],
    ['1 plan failed', { api: { head: 'Bad argument', base: DRIFT } }, { inputs: { close: 'changed' } }, 0],
    ['no plan for 1 state', { ...DRIFTED, web: undefined }, {}, 1],
    ['could not be read', DRIFTED, { unreadable: ['x.json: cut short'] }, 1],
    ['"close" is "never"', DRIFTED, { inputs: { close: 'never' } }, 1],
    ['Rebase this', DRIFTED, { outdated: new Set(['api']) }, 0],
    ['not the branch', DRIFTED, { tracked: false }, 0],
  ])('%s', async (reason, plans, options, issues) => {
    const pull = update();
    const outcome = await rig.pullRequest(pull, plans, options);
    expect(outcome).toMatchObject({ status: 'ok', outputs: { 'pull-request': 'left-open', opened: issues } });
    expect(pull).toMatchObject({ state: 'open', assignees: ['api-owner'] });
    expect(pull.comments.map(({ body }) => body)).toEqual([expect.stringContaining(reason)]);
    for (const { body } of rig.issues()) expect(body).not.toContain('held back');
    expect(await rig.writesOf(() => rig.pullRequest(pull, plans, options))).toEqual([]);
  });

  test.each([{ as: 'maintainer' }, { as: 'api-owner', signed: true }])("with a person's commit: %j", async (commit) => {
    const pull = update();
    rig.github.push(pull, { 'api/main.tf': '' }, commit);
    const outcome = await rig.pullRequest(pull, DRIFTED, { token: rig.github.tokens.maintainer });
    expect([pull.state, outcome.headline]).toEqual(['open', expect.stringContaining("a person's commit")]);
  });

  test('once a person has reopened it', async () => {
    const { pull } = await heldBack();
    rig.github.reopen(pull);
    await rig.pullRequest(pull, DRIFTED);
    await rig.sweep({ api: [] });
    expect(pull).toMatchObject({ state: 'open', title: TITLE });
  });

  test('when the drift was closed as not planned', async () => {
    await rig.sweep({ api: DRIFT });
    rig.github.close(1, 'not_planned');
    const { pull, issue } = await heldBack();
    expect([pull.state, issue.state]).toEqual(['open', 'closed']);
  });

  test('when a newer plan has found the drift fixed', async () => {
    await rig.sweep({ api: DRIFT });
    const pull = update();
    const reports = [reportOf('api', DRIFT, { commit: pull.headSha, at: rig.clock.now(), base: DRIFT })];
    await rig.sweep({ api: [] });
    await rig.pullRequest(pull, DRIFTED, { reports });
    expect([pull.state, rig.issues()[0]!.state]).toEqual(['open', 'closed']);
  });

  test('until every issue has recorded it', async () => {
    const pull = update();
    const plans = { a: DRIFTED.api, b: DRIFTED.api, c: DRIFTED.api };
    const inputs = { 'max-writes': '4' };
    expect((await rig.pullRequest(pull, plans, { inputs })).outputs).toMatchObject({ deferred: 1 });
    expect(pull.state).toBe('open');
    await rig.pullRequest(pull, plans, { inputs });
    expect(pull.state).toBe('closed');
  });

  test("one comment is kept current, an outsider's copy is passed over, and nobody is assigned twice", async () => {
    const pull = update();
    const forged = '<!-- steadystate:triage v1 {"assigned":["api-owner"]} -->\nLooks fine.';
    rig.github.comment(pull, forged, 'outsider');
    await rig.pullRequest(pull, UPGRADED, { hints: [paragraph('Run steadystate migrate.')] });
    expect(pull.assignees).toEqual(['api-owner']);
    expect(pull.comments[1]!.body).toContain('Run steadystate migrate.');

    rig.github.edit(pull, { assignees: [] });
    await rig.pullRequest(pull, { api: { head: 'Bad argument' } }, { token: rig.github.tokens.app });
    await rig.pullRequest(pull, EMPTY);
    expect(pull.assignees).toEqual([]);
    expect(pull.comments.map(({ body }) => body)).toEqual([forged, expect.stringContaining('The plan is empty.')]);
  });
});

describe('an update that Renovate recreates', () => {
  const OTHER = [change('aws_iam_role.ci')];
  test.each([
    ['over the same drift', TITLE, DRIFTED],
    ['with a long title', TITLE.padStart(200, 'x'), DRIFTED],
    ['when the drift has changed', TITLE, { api: { head: OTHER, base: OTHER } }],
  ])('is closed only once, %s', async (_, title, plans) => {
    const first = update({ title });
    await rig.pullRequest(first, DRIFTED);
    const again = update({ title });
    expect((await rig.pullRequest(again, plans)).headline).toContain('opened anew');
    expect([first.state, again.state, again.assignees]).toEqual(['closed', 'open', ['api-owner']]);
    expect(rig.issues()[0]!.body).not.toContain(`#${again.number}`);

    const newer = update({ title: `${title}.1` });
    await rig.pullRequest(newer, plans);
    expect(newer.state).toBe('closed');
  });

  test('leaves room in an issue that an earlier release filled with it', async () => {
    const { issue } = await heldBack();
    const copies = (hold: string) => Array.from({ length: 40 }, (_, n) => hold.replace(/\d+/, `${100 + n}`)).join();
    rig.github.edit(issue, { body: issue.body.replace(/(?<="held":\[).*?\}/, copies) });
    expect((await rig.pullRequest(update({ title: 'Update random' }), DRIFTED)).outputs['pull-request']).toBe('closed');
  });
});

describe('whose comment counts', () => {
  const MARKER = '<!-- steadystate:triage v1 {"assigned":["api-owner"]} -->\n';

  test.each(['v1', 'v2'])("not any bot's, even if its pull request bears the label: %s", async (version) => {
    const pull = update({ labels: ['steadystate'] });
    rig.github.addUser('stranger[bot]', 'none');
    const forged = MARKER.replace('v1', version);
    for (const bot of ['stranger[bot]', 'renovate[bot]']) rig.github.comment(pull, forged, bot);
    await rig.pullRequest(pull, UPGRADED);
    expect(pull.assignees).toEqual(['api-owner']);
    expect(pull.comments.map(({ body }) => body)).toEqual([
      forged,
      forged,
      expect.stringContaining('needs its owners'),
    ]);
  });

  test.each([
    ['app', 'app', 'no issue'],
    ['workflow', 'app', 'no issue'],
    ['maintainer', 'workflow', 'no issue'],
    ['app', 'workflow', 'its closed issue'],
  ] as const)('that of %s, read by %s, with %s', async (writer, reader, history) => {
    const { tokens } = rig.github;
    if (history !== 'no issue') for (const web of [DRIFT, []]) await rig.sweep({ web }, { token: tokens[writer] });
    const pull = update();
    await rig.pullRequest(pull, UPGRADED, { token: tokens[writer] });
    await rig.pullRequest(pull, EMPTY, { token: tokens[reader] });
    expect(pull.comments.map(({ body }) => body)).toEqual([expect.stringContaining('The plan is empty.')]);
  });

  test('a token that may not read issues still comments', async () => {
    const pull = update();
    rig.github.comment(pull, MARKER, 'renovate[bot]');
    rig.github.setWorkflowPermissions({ 'pull-requests': 'write' });
    await rig.pullRequest(pull, { api: { head: 'Bad argument' } });
    expect(pull.comments).toHaveLength(2);
  });
});

describe('nothing is written', () => {
  test.each([
    ["on a person's pull request", { as: 'maintainer' }, DRIFTED, {}],
    ['on one from a fork', { as: 'outsider', fork: true }, DRIFTED, { inputs: { authors: 'outsider' } }],
    ['for an empty plan', {}, EMPTY, {}],
    ['for a head that has moved', {}, DRIFTED, { head: 'f'.repeat(40) }],
    ['for reports of another head', {}, DRIFTED, { reports: [reportOf('api', DRIFT, { commit: 'f', base: DRIFT })] }],
  ])('%s', async (_, pull, plans, options) => {
    expect((await rig.pullRequest(update(pull), plans, options)).outputs['pull-request']).toBe('untouched');
    expect(rig.github.calls.writes()).toEqual([]);
  });

  test.each(['/issues', '/comments'])('after a push that lands during the write to %s', async (path) => {
    const pull = update();
    rig.github.afterRequest((call) => call.write && call.path.endsWith(path) && rig.github.push(pull, { x: '' }));
    await rig.pullRequest(pull, DRIFTED);
    expect(rig.github.calls.writes().at(-1)!.path.endsWith(path)).toBe(true);
    expect(pull.state).toBe('open');
  });
});

describe('updates come back', () => {
  test('when the drift clears: retitled first, and a killed run does not retitle twice', async () => {
    const { pull, issue } = await heldBack();
    await rig.killedAfter(1, (signal) => rig.sweep({ api: [] }, { signal }));
    expect([pull.title, issue.state]).toEqual([`${TITLE} (released by steadystate)`, 'open']);
    await rig.sweep({ api: [] });
    expect([pull.title, issue.state]).toEqual([`${TITLE} (released by steadystate)`, 'closed']);
  });

  test.each([
    [true, 'closed'],
    [false, 'open'],
  ])('an empty plan on a later pull request, version-only %s, leaves the issue %s', async (versionOnly, state) => {
    const { pull, issue } = await heldBack();
    await rig.pullRequest(update({ title: 'Update random' }), EMPTY, { versionOnly });
    expect([issue.state, pull.title !== TITLE]).toEqual([state, versionOnly]);
  });

  test.each(['completed', 'not_planned'] as const)(
    'when a person closes the issue as %s, with no loop',
    async (reason) => {
      const { pull, issue } = await heldBack();
      rig.github.close(issue, reason);
      await rig.sweep({ api: DRIFT });
      expect(pull.title).toContain('released');
      const again = update();
      expect((await rig.pullRequest(again, DRIFTED)).headline).toContain('would only loop');
      expect(again).toMatchObject({ state: 'open', assignees: ['api-owner'] });
    },
  );

  test('changes that only the update causes do not loop under close: changed', async () => {
    const run = (pull) => rig.pullRequest(pull, { api: { head: UPGRADE } }, { inputs: { close: 'changed' } });
    await run(update());
    await rig.sweep({ api: [] });
    expect((await run(update())).outputs['pull-request']).toBe('left-open');
    expect((await run(update({ title: 'Update aws to v6.2' }))).outputs['pull-request']).toBe('closed');
  });

  test('from an issue with a note typed above its marker, which is not opened twice', async () => {
    const { pull, issue } = await heldBack();
    rig.github.edit(issue, { body: `Waiting for the vendor.\r\n\r\n${issue.body}` });
    await rig.sweep({ api: DRIFT });
    await rig.sweep({ api: [] });
    expect(rig.issues()).toMatchObject([{ state: 'closed', body: expect.stringContaining('Waiting for the vendor.') }]);
    expect(pull.title).toContain('released');
  });

  test('from duplicate issues too', async () => {
    const pulls = [update(), update({ title: 'x'.repeat(256) })];
    await Promise.all(pulls.map((pull) => rig.pullRequest(pull, DRIFTED)));
    expect(rig.issues()).toHaveLength(2);
    await rig.sweep({ api: [] });
    expect(pulls.map(({ title }) => title.includes('released'))).toEqual([true, true]);
    expect(rig.issues().map(({ state }) => state)).toEqual(['closed', 'closed']);
  });
});
