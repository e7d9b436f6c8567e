import { afterEach, beforeEach, describe, expect, test } from '@jest/globals';
import { change, DAY, reportOf, stateOf, TriageRig, type Plan } from '#test/rig/triage';

let rig: TriageRig;
beforeEach(async () => void (rig = await TriageRig.start()));
afterEach(() => rig.github.stop());

const OWNER = 'steadystate:owner/api-owner';
const DRIFT = [change()];
const OTHER = [change('aws_iam_role.ci', { cause: 'unapplied' })];
const many = (size: number, plan: (index: number) => Plan) =>
  Object.fromEntries(Array.from({ length: size }, (_, index) => [`s${index}`, plan(index)]));

async function drifted() {
  await rig.sweep({ api: DRIFT, web: [] });
  return rig.issues()[0]!;
}

describe('the life of an issue', () => {
  test('it is opened, left alone, edited, closed and reopened', async () => {
    const issue = await drifted();
    expect(issue).toMatchObject({ title: 'Drift in api', assignees: ['api-owner'] });
    expect(await rig.writesOf(() => rig.sweep({ api: DRIFT, web: [] }, { commit: 'c'.repeat(40) }))).toEqual([]);

    expect((await rig.sweep({ api: OTHER, web: [] })).outputs).toMatchObject({ opened: 0, updated: 1 });
    expect(issue.body).toContain('aws_iam_role.ci');
    expect(issue.body).toContain('First seen on 2026-01-06');

    expect((await rig.sweep({ api: [], web: [] })).outputs).toMatchObject({ closed: 1 });
    expect(issue).toMatchObject({ state: 'closed', stateReason: 'completed', labels: ['steadystate', OWNER] });
    expect(await rig.writesOf(() => rig.sweep({ api: [], web: [] }))).toEqual([]);

    await rig.sweep({ api: DRIFT, web: [] });
    expect(rig.issues()).toEqual([issue]);
    expect(issue).toMatchObject({ state: 'open', labels: ['steadystate', OWNER, 'steadystate:drift'] });
    expect(issue.body).toContain('First seen on 2026-01-11');
  });

  test.each([
    ['manual', 'tofu plan -refresh-only -var-file=../prod.tfvars'],
    ['unapplied', 'tofu apply -var-file=../prod.tfvars'],
    ['perpetual', 'ignore_changes'],
  ] as const)('it names the cause %s, the remedy and the runbook', async (cause, remedy) => {
    const settings = { tool: 'tofu' as const, varFiles: ['../prod.tfvars'] };
    const states = [stateOf('my api:prod', { path: 'my api', workspace: 'prod', settings })];
    const inputs = { 'runbook-url': 'https://wiki.example.com/drift' };
    await rig.sweep({ 'my api:prod': [change('a.b', { cause })] }, { states, inputs });
    const { body } = rig.issues()[0]!;
    expect(body).toContain("cd 'my api'\nTF_WORKSPACE=prod tofu init -var-file=../prod.tfvars -input=false\n");
    for (const part of [`(\`${cause}\`)`, remedy, '(https://wiki.example.com/drift)']) expect(body).toContain(part);
  });

  test("people's labels, assignees and comments survive, even those added during a run", async () => {
    const issue = await drifted();
    rig.github.edit(issue, { assignees: ['maintainer'], body: issue.body.replaceAll('\n', '\r\n') });
    rig.github.comment(issue, 'On it.');
    await rig.sweep({ api: OTHER });
    rig.github.afterRequest(({ query }) => query.labels?.endsWith('dashboard') && rig.github.label(issue, 'urgent'));
    await rig.sweep({ api: [] });
    expect(issue).toMatchObject({
      state: 'closed',
      labels: ['steadystate', OWNER, 'urgent'],
      assignees: ['maintainer'],
    });
    expect(issue.comments).toHaveLength(1);
  });

  test('closed as not planned, it stays closed until the drift changes', async () => {
    const issue = await drifted();
    rig.github.close(issue, 'not_planned');
    await rig.sweep({ api: DRIFT, web: [] });
    expect(rig.issues().map(({ state }) => state)).toEqual(['closed']);
    expect(rig.dashboard().body).toContain('closed as not planned: 1');
    await rig.sweep({ api: OTHER, web: [] });
    expect(issue.state).toBe('open');
  });

  test('closed as fixed, it reopens only for a plan made since', async () => {
    const issue = await drifted();
    const underWay = rig.nextSweep({ api: DRIFT, web: [] });
    rig.clock.advance(60_000);
    rig.github.close(issue);
    await rig.triageSweep(underWay);
    expect(issue.state).toBe('closed');
    await rig.sweep({ api: DRIFT, web: [] });
    expect(issue.state).toBe('open');
  });

  test('ignoreDrift closes it, and opens none', async () => {
    const issue = await drifted();
    const states = ['api', 'web'].map((id) => stateOf(id, { settings: { ignoreDrift: ['aws_s3_bucket.*.tags'] } }));
    await rig.sweep({ api: DRIFT, web: DRIFT }, { states });
    expect(rig.issues()).toEqual([{ ...issue, state: 'closed' }]);
  });

  test('a state that is gone closes it', async () => {
    const issue = await drifted();
    expect((await rig.sweep({ web: [] })).status).toBe('ok');
    expect(issue.state).toBe('closed');
    expect(issue.body).toContain('The state is gone');
  });

  test.each([
    ['passed over', { verdict: 'incomplete', changes: [] }],
    ['planned all the same', {}],
  ] as const)('an excluded unit that is %s has its issues closed, and gets none', async (_, rest) => {
    await rig.sweep({ api: DRIFT });
    await rig.sweep({ api: 'No credentials' });
    const sweep = () => {
      const facts = rig.nextSweep({ api: OTHER });
      return rig.triageSweep({ ...facts, reports: [{ ...facts.reports[0]!, ...rest, excluded: true }] });
    };
    expect(await sweep()).toMatchObject({ status: 'ok', outputs: { opened: 0, closed: 2 } });
    for (const { body } of rig.issues()) expect(body).toContain('keeps it out of plans, so sweeps pass it over');
    expect(rig.dashboard().body).toMatch(/There is no state to plan\.\s+### Passed over[^#]*- `api`/);
    expect(await rig.writesOf(sweep)).toEqual([]);
  });

  test('the commands for a failed plan use the program of its report', async () => {
    const facts = rig.nextSweep({ api: 'No credentials' });
    await rig.triageSweep({ ...facts, reports: [{ ...facts.reports[0]!, tool: 'tofu' }] });
    expect(rig.issues()[0]!.body).toContain('\ntofu plan -input=false\n');
  });

  test('duplicates from overlapping runs are merged by the next', async () => {
    const facts = rig.nextSweep({ api: DRIFT });
    await Promise.all([rig.triageSweep(facts), rig.triageSweep(facts)]);
    expect(rig.github.issues({ state: 'open' })).toHaveLength(4);
    await rig.triageSweep(facts);
    expect(rig.issues().map(({ stateReason }) => stateReason)).toEqual([null, 'duplicate']);
    expect(rig.github.issues({ state: 'open' })).toHaveLength(2);
    expect(await rig.writesOf(() => rig.triageSweep(facts))).toEqual([]);
  });
});

describe('pages that shift', () => {
  /** Runs `meanwhile` once, after the first page of the open issues. */
  function betweenPages(meanwhile: () => void) {
    const stop = rig.github.afterRequest(({ query }) => query.state === 'open' && (stop(), meanwhile()));
  }

  test.each([
    ['an issue', 101],
    ['the dashboard', 100],
  ])('hide %s, which is not opened twice', async (_, size) => {
    const plans = many(size, () => DRIFT);
    await rig.sweep(plans);
    betweenPages(() => rig.github.close(1, 'not_planned'));
    await rig.sweep(plans);
    expect(rig.github.issues()).toHaveLength(size + 1);
  });

  test('nor is one that is reopened between two listings', async () => {
    const issue = await drifted();
    rig.github.close(issue);
    betweenPages(() => rig.github.reopen(issue));
    await rig.sweep({ api: DRIFT, web: [] });
    expect(rig.issues()).toEqual([issue]);
  });
});

describe.each([
  ['api', 'api:default'],
  ['api:default', 'api'],
])('%s and %s are one state', (one, other) => {
  test('whose report serves either', async () => {
    const outcome = await rig.sweep({ [one]: DRIFT }, { states: [stateOf(other, { path: 'api' })] });
    expect(outcome).toMatchObject({ status: 'ok', outputs: { opened: 1 } });
  });

  test('whose issues outlive a change of id', async () => {
    await rig.sweep({ [one]: DRIFT });
    await rig.sweep({ [one]: 'No credentials' });
    for (const plan of ['No credentials', undefined]) await rig.sweep({ [other]: plan, web: [] });
    expect(rig.issues().map(({ state }) => state)).toEqual(['open', 'open']);
    await rig.sweep({ [other]: DRIFT });
    expect(rig.issues().map(({ state }) => state)).toEqual(['open', 'closed']);
    await rig.sweep({ [other]: [] }, { doubtful: 'all' });
    expect(rig.issues().map(({ state }) => state)).toEqual(['closed', 'closed']);
  });
});

describe('unknown closes nothing', () => {
  const elsewhere = () => [
    reportOf('api', [], { commit: 'f'.repeat(40) }),
    reportOf('web', [], { commit: 'a'.repeat(40) }),
  ];
  test.each([
    ['a missing report', { api: undefined, web: [] }, {}],
    ['no report at all', { web: undefined }, {}],
    ['a report for another commit', { api: [], web: [] }, { reports: elsewhere() }],
    ['an unreadable file that could be its report', { api: [], web: [] }, { unreadable: ['x.json: cut short'] }],
    ['a root that is no longer recognised', { web: [] }, { doubtful: new Set(['api']) }],
    ['a discovery that finds nothing', { web: [] }, { doubtful: 'all' as const }],
  ])('%s', async (_, plans, facts) => {
    const issue = await drifted();
    expect((await rig.sweep(plans, facts)).status).toBe('failed');
    expect(issue.state).toBe('open');
  });

  test('a plan of part of the state, with only changes that ignoreDrift covers', async () => {
    const issue = await drifted();
    const facts = rig.nextSweep(
      { api: OTHER },
      { states: [stateOf('api', { settings: { ignoreDrift: ['aws_iam*'] } })] },
    );
    await rig.triageSweep({ ...facts, reports: facts.reports.map((report) => ({ ...report, partial: true })) });
    expect([issue.state, rig.issues()[1]!.title]).toEqual(['open', 'Plan fails in api']);
  });

  test('a failed plan gets an issue of its own, and leaves the drift as it was', async () => {
    const issue = await drifted();
    const before = structuredClone(issue);
    expect((await rig.sweep({ api: 'Lock 12 is held', web: [] })).status).toBe('ok');
    const failure = rig.issues()[1]!;
    expect(failure).toMatchObject({
      labels: ['steadystate', 'steadystate:plan-failed', OWNER],
      assignees: ['api-owner'],
    });
    expect(await rig.writesOf(() => rig.sweep({ api: 'Lock 13 is held', web: [] }))).toEqual([]);
    await rig.sweep({ api: DRIFT, web: [] });
    expect(failure.state).toBe('closed');
    expect(issue).toEqual(before);
  });

  test.each([
    ['alike', (index: number) => `Cannot assume "role-${index}" for s${index}: request ${index}f`],
    ['each in words of its own', (index: number) => `Cannot read ${'x'.repeat(index + 1)}`],
    ['in words of their account', (index: number) => `Cannot assume role ${'x'.repeat((index % 40) + 1)}`],
  ])('many states that fail %s are one issue and a failed step', async (_, plan) => {
    expect((await rig.sweep(many(200, plan))).status).toBe('failed');
    expect(rig.issues().map(({ title }) => title)).toEqual(['Plans fail in many states']);
    expect((await rig.sweep(many(200, () => []))).outputs.closed).toBe(1);
  });
});

describe('old reports', () => {
  test('neither close an issue nor reopen it, nor touch the dashboard, after quiet days too', async () => {
    const clean = rig.nextSweep({ api: [], web: DRIFT });
    const dirty = rig.nextSweep({ api: DRIFT, web: [] });
    await rig.triageSweep(dirty);
    await rig.sweep({ api: DRIFT, web: [] });
    expect(await rig.writesOf(() => rig.triageSweep(clean))).toEqual([]);
    await rig.sweep({ api: [], web: [] });
    expect(await rig.writesOf(() => rig.triageSweep(dirty))).toEqual([]);
  });

  test('one old report among new ones changes nothing', async () => {
    const [old] = rig.nextSweep({ api: [] }).reports;
    await drifted();
    const facts = rig.nextSweep({ api: undefined, web: [] });
    expect(await rig.writesOf(() => rig.triageSweep({ ...facts, reports: [...facts.reports, old!] }))).toEqual([]);
  });

  test('a commit dated in the future does not make the later ones old', async () => {
    await rig.sweep({ api: [] }, { committedAt: '2062-01-01T00:00:00Z' });
    expect((await rig.sweep({ api: DRIFT }, { committedAt: '2026-01-06T12:00:00Z' })).outputs.opened).toBe(1);
  });

  test('fresh plans of old code change nothing', async () => {
    await rig.sweep({ api: [] }, { committedAt: '2026-01-02T00:00:00Z' });
    expect(await rig.writesOf(() => rig.sweep({ api: OTHER }, { committedAt: '2026-01-01T00:00:00Z' }))).toEqual([]);
  });
});

describe('whose issues count', () => {
  test("an outsider's copy does not, even once somebody has labelled it", async () => {
    const { title, body, labels } = await drifted();
    const copies = [body, body.replace(' v1 ', ' v2 ')].map((text) =>
      rig.github.openIssue({ title, body: text, labels }, 'outsider'),
    );
    const before = structuredClone(copies);
    expect((await rig.sweep({ api: [], web: [] })).outputs.closed).toBe(1);
    expect(copies).toEqual(before);
  });

  test('those made with another token do', async () => {
    const { maintainer, app } = rig.github.tokens;
    await rig.sweep({ api: DRIFT }, { token: maintainer });
    await rig.sweep({ api: DRIFT, web: DRIFT }, { token: app });
    expect(await rig.writesOf(() => rig.sweep({ api: DRIFT, web: DRIFT }))).toEqual([]);
  });

  test("those of this token's owner do, with no write access left", async () => {
    const token = rig.github.addUser('robot');
    await rig.sweep({ api: DRIFT }, { token });
    rig.github.addUser('robot', 'read');
    expect(await rig.writesOf(() => rig.sweep({ api: DRIFT }, { token }))).toEqual([]);
  });

  test('those in a repository that has been renamed do', async () => {
    const issue = await drifted();
    const { fetch } = rig.github;
    const renamed = async (...request: Parameters<typeof fetch>) => {
      const response = await fetch(...request);
      const body = (await response.text()).replace(/\/infrastructure(?=\/issues\/\d)/g, '/renamed');
      return new Response(body || null, response);
    };
    await rig.sweep({ api: OTHER }, { fetch: renamed });
    expect(rig.issues()).toEqual([issue]);
    expect(issue.body).toContain('aws_iam_role.ci');
  });

  test('a newer format stops the run', async () => {
    const issue = await drifted();
    rig.github.edit(issue, { body: issue.body.replace(' v1 ', ' v2 ') });
    await expect(rig.sweep({ api: [] })).rejects.toThrow('written by a newer steadystate');
  });

  test('a token that cannot label stops after one issue', async () => {
    const token = rig.github.addUser('reader', 'read');
    await expect(rig.sweep({ api: DRIFT, web: DRIFT }, { token })).rejects.toThrow('Give reader write access');
    expect(rig.github.issues()).toHaveLength(1);
  });

  test("a state's name and addresses cannot forge a marker or mention anybody", async () => {
    const text = 'x --> @maintainer #1 <!-- steadystate:status -->';
    await rig.sweep({ [text]: [change(text)] });
    await rig.sweep({ [text]: [] });
    const [{ body, state }] = rig.issues();
    expect(state).toBe('closed');
    expect(body.match(/<!--/g)).toHaveLength(2);
    expect(body).toContain('How to fix it');
    expect(body.replace(/```[^]*?```|`.*?`/g, '')).not.toMatch(/@maintainer|#1/);
  });
});

describe('owners', () => {
  const inputs = { 'fallback-assignees': 'maintainer' };
  const ownedBy = async (owners: string[], token?: string) => {
    rig.github.addTeam('data', ['data-owner', 'api-owner']);
    await rig.sweep({ api: DRIFT }, { states: [stateOf('api', { owners })], inputs, token });
    return rig.issues()[0]!;
  };

  test('a team is expanded where the token may', async () => {
    const issue = await ownedBy(['@api-owner', '@acme/data'], rig.github.tokens.app);
    expect(issue.assignees).toEqual(['api-owner', 'data-owner']);
    expect(issue.body).toContain('`@acme/data`');
  });

  test('elsewhere it is mentioned, and the fallback is assigned', async () => {
    const issue = await ownedBy(['@acme/data']);
    expect(issue.assignees).toEqual(['maintainer']);
    expect(issue.body).toContain('Owners: @acme/data.');
  });

  test.each([
    [['@outsider', '@nobody', '@api-owner'], ['api-owner']],
    [['@nobody', 'ops@example.com'], ['maintainer']],
    [[], ['maintainer']],
  ])('%j gives %j', async (owners, assignees) => expect((await ownedBy(owners)).assignees).toEqual(assignees));

  test('a repository that takes one assignee gets one', async () => {
    rig.github.configure({ maxAssignees: 1 });
    expect((await ownedBy(['@api-owner', '@maintainer'])).assignees).toEqual(['api-owner']);
  });

  test('a new owner is added when the drift next changes', async () => {
    const issue = await drifted();
    await rig.sweep({ api: OTHER }, { states: [stateOf('api', { owners: ['@maintainer'] })] });
    expect(issue.assignees).toEqual(['api-owner', 'maintainer']);
  });
});

test('the dashboard shows the share, causes, owners, shared changes and what is unknown', async () => {
  await rig.sweep({ old: OTHER });
  rig.clock.advance(DAY);
  const shared = many(3, (index) => [change(`module.m${index}.aws_sqs_queue.q["k${index}"]`)]);
  await rig.sweep({ ...shared, old: OTHER, a: [], b: [], broken: 'No credentials', lost: undefined });
  const { body } = rig.dashboard();
  expect(body).toContain('**25% clean**: 2 of 8 states.');
  expect(body).toContain('| 2 | 4 | 1 | 1 |');
  expect(body).toContain('"manual: changed outside Terraform" : 3\n  "unapplied: merged, never applied" : 1');
  expect(body).toContain('| `@api-owner` | 4 | 8 | 2026-01-06 #1 |');
  expect(body).toContain('| `module.*.aws_sqs_queue.q` | update | `tags` | 3 |');
  expect(body).toMatch(/- `broken` #\d+[^]*- `lost`/);
});

test("issues and the dashboard fit GitHub's limit at any size", async () => {
  const huge = Array.from({ length: 5000 }, (_, index) => change(`a.b["${'é'.repeat(90)}${index}"]`));
  const states = Array.from({ length: 5000 }, (_, index) => stateOf(`s${index}`, { owners: [`@acme/team-${index}`] }));
  const plans = many(4000, (index) => (index === 0 ? huge : DRIFT));
  await rig.sweep(plans, { states, inputs: { 'max-writes': '2' } });
  expect(rig.issues()[0]!.body).toMatch(/and [\d,]+ more[^]*How to fix it/);
  expect(rig.dashboard().body).toMatch(/By owner[^]*and [\d,]+ more[^]*Unknown: no report/);
});

describe('the budget', () => {
  test('past max-writes the rest waits, destructive drift first', async () => {
    const plans = { a: OTHER, b: DRIFT, c: [change('a.b', { action: 'delete', cause: 'unapplied' })] };
    const inputs = { 'max-writes': '3' };
    expect(await rig.sweep(plans, { inputs })).toMatchObject({ status: 'ok', outputs: { opened: 2, deferred: 1 } });
    expect(rig.github.issues().map(({ title }) => title)).toEqual(['Drift in c', 'Drift in b', 'Drift dashboard']);
    expect((await rig.sweep(plans, { inputs })).outputs).toMatchObject({ opened: 1, deferred: 0 });
  });

  test('a rate limit too long to wait out defers the rest', async () => {
    const when = ({ write }) => write && rig.issues().length === 1;
    const lift = rig.github.fail({ kind: 'secondary-limit', retryAfter: 3000, times: 9, when });
    const outcome = await rig.sweep(many(3, () => DRIFT));
    expect(outcome).toMatchObject({ status: 'ok', outputs: { opened: 1, deferred: 2 } });
    expect(outcome.headline).toContain("GitHub's rate limit");
    lift();
    expect((await rig.sweep(many(3, () => DRIFT))).outputs.opened).toBe(2);
  });

  test("the token's last hundred requests are left to other workflows", async () => {
    await rig.github.stop();
    rig = await TriageRig.start({ limits: true });
    const facts = rig.nextSweep(many(30, () => DRIFT));
    const headers = { authorization: `token ${rig.github.tokens.workflow}` };
    const ask = () => rig.github.fetch(`${rig.github.url}/repos/${rig.github.repository}`, { headers });
    for (let used = 0; used < 880; used++) await ask().then(() => rig.clock.advance(1000));

    const { outputs, headline } = await rig.triageSweep(facts);
    expect([outputs.opened, outputs.deferred, headline]).toEqual([13, 17, expect.stringContaining('rate limit')]);
    expect(rig.dashboard().body).toContain('waiting for a later run to open an issue: 17');
    expect((await ask()).headers.get('x-ratelimit-remaining')).toBe('97');
  });

  test('a dry run writes nothing', async () => {
    const outcome = await rig.sweep({ api: DRIFT }, { inputs: { 'dry-run': 'true' } });
    expect(outcome.outputs.opened).toBe(1);
    expect(rig.github.calls.writes()).toEqual([]);
  });
});
