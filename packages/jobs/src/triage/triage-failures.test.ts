import { beforeEach, describe, expect, test } from '@jest/globals';
import type { PlanError } from '#terraform/plan/report';
import { summaryOf, WITHHELD } from '#terraform/run/error-summary';
import { stateOf, TriageRig } from '#test/rig/triage';
import { digest } from '../drift-issues/records.ts';
import { sortFailures } from './decide/failures.ts';

let rig: TriageRig;
beforeEach(async () => {
  rig = await TriageRig.start();
  for (const index of [0, 1, 2, 3, 4]) rig.github.addUser(`owner${index}`);
});

type ErrorOf = (index: number) => Partial<PlanError>;

/** A sweep in which the first `failing` states fail. */
function factsOf(failing: number, all: number, errorOf: ErrorOf, ownersOf = (index: number) => [`@owner${index % 5}`]) {
  const ids = Array.from({ length: all }, (_, index) => `s${index}`);
  const facts = rig.nextSweep(Object.fromEntries(ids.map((id, index) => [id, index < failing ? WITHHELD : []])));
  return {
    ...facts,
    states: ids.map((id, index) => stateOf(id, { owners: ownersOf(index) })),
    reports: facts.reports.map((report, index) => ({
      ...report,
      error: report.error && { ...report.error, ...errorOf(index) },
    })),
  };
}

const sweep = (...given: Parameters<typeof factsOf>) => rig.triageSweep(factsOf(...given));
const ownFile = (index: number) => ({ file: `s${index}/main.tf`, line: 3 });
const named = (words: string, name: string) => ({ summary: summaryOf({ words, name, remedy: 'Do this.' }) });
const denied = (action: string) => named('Access was denied.', action);
const expired = () => ({ summary: 'The credentials have expired.' });

describe('five states with five owners get five assigned issues', () => {
  test.each<[string, ErrorOf]>([
    ['withheld', () => ({})],
    ['withheld, at their own files', ownFile],
    ['a bare summary', (index) => ({ summary: 'Unsupported argument', ...ownFile(index) })],
    ['a bare denial', (index) => ({ summary: 'Access was denied.', ...ownFile(index) })],
    ['denials of five actions', (index) => denied(`s3:Get${'x'.repeat(index)}`)],
  ])('%s', async (_, errorOf) => {
    expect((await sweep(5, 5, errorOf)).status).toBe('ok');
    expect(rig.issues().map(({ assignees }) => assignees)).toEqual([0, 1, 2, 3, 4].map((index) => [`owner${index}`]));
  });
});

test.each<[string, number, number, ErrorOf, number, number]>([
  ['expired credentials', 5, 100, expired, 1, 0],
  ['expired credentials in a small repository', 3, 3, expired, 1, 0],
  ['one denied action', 5, 100, (index) => ({ ...denied('s3:GetObject'), ...ownFile(index) }), 1, 0],
  ['one line of a shared module', 5, 100, () => ({ file: 'modules/a/main.tf', line: 3 }), 1, 0],
  ['a shared module, and two others', 7, 100, (index) => ownFile(Math.max(index, 4)), 1, 2],
  ['withheld in all of a small repository', 6, 6, ownFile, 1, 0],
  ['withheld in seven of ten', 7, 10, ownFile, 0, 7],
  ['withheld in an account', 12, 100, ownFile, 1, 0],
  ['withheld here and there', 12, 2000, ownFile, 0, 12],
  ['withheld in a large account', 30, 2000, ownFile, 1, 0],
  ['withheld everywhere', 2000, 2000, ownFile, 1, 0],
  ['a role that lost every permission', 15, 20, (index) => denied('x'.repeat(index + 1)), 1, 0],
])('%s: %i of %i states', (_, failing, all, errorOf, shared, own) => {
  const { states, reports } = factsOf(failing, failing, errorOf);
  const failures = reports.map((report, index) => ({ state: states[index]!, report, error: report.error! }));
  const { outages, single } = sortFailures(failures, all);
  expect([outages.size, single.length]).toEqual([shared, own]);
});

describe('a shared issue', () => {
  test('lists many owners, and notifies none', async () => {
    await sweep(5, 5, expired);
    const [{ body, assignees }] = rig.issues() as [ReturnType<typeof rig.dashboard>];
    expect(assignees).toEqual([]);
    expect(body).toContain('| `s4` | `@owner4` |');
    expect(body).not.toMatch(/names no owner|[^`]@owner/);
  });

  test.each([
    ['a few owners', (index: number) => [`@owner${index % 2}`], ['owner0', 'owner1']],
    ['the owner of every state', (index: number) => [`@owner${index}`, '@api-owner'], ['api-owner']],
  ])('is assigned to %s', async (_, ownersOf, assignees) => {
    await sweep(5, 5, expired, ownersOf);
    expect(rig.issues()).toMatchObject([{ assignees }]);
  });

  test('stays the same one when its withheld error comes to be recognised', async () => {
    await sweep(8, 8, () => ({}));
    const recognised = () => ({ summary: 'The state bucket does not exist. Create it.' });
    await sweep(8, 8, recognised);
    expect(rig.issues()).toMatchObject([{ state: 'open', body: expect.stringContaining('Create it.') }]);
    const facts = factsOf(8, 8, recognised);
    expect(await rig.writesOf(() => rig.triageSweep(facts))).toEqual([]);
  });

  test('of release 1.0.0 is split only once newer reports come', async () => {
    await sweep(6, 6, ownFile);
    const { number, body } = rig.issues()[0]!;
    const five = digest('s0\ns1\ns2\ns3\ns4');
    rig.github.edit(
      number,
      { body: body.replace(/"fingerprint":"\w+"/, `"fingerprint":"${five}"`) },
      rig.issues()[0]!.author,
    );
    await sweep(5, 6, ownFile);
    expect(rig.issues().map(({ state }) => state)).toEqual(['open']);
    await sweep(5, 6, (index) => ({ ...ownFile(index), summary: `${WITHHELD} Read it.` }));
    expect(rig.issues().map(({ state }) => state)).toEqual(['closed', ...Array<string>(5).fill('open')]);
  });
});

describe("a failure's issue", () => {
  test('gives the cause, its line, its remedy, and the way to the full text', async () => {
    await sweep(1, 1, () => ({ ...denied('ec2:DescribeVpcs'), file: 's0/my (old) #1.tf', line: 7 }));
    const { body } = rig.issues()[0]!;
    expect(body).toContain('`Access was denied: "ec2:DescribeVpcs".`');
    expect(body).toMatch(/\/blob\/a{40}\/s0\/my%20\S+old\S+%20%231\.tf#L7>?\)/);
    expect(body).toContain('Do this.');
    expect(body).toContain('steadystate plan s0 --show-errors');
    expect(body).toContain('it was not kept. With `show-errors: true`');
  });

  test('points to the log only if the text is there', async () => {
    await sweep(1, 1, () => ({ logged: true }));
    expect(rig.issues()[0]!.body).toContain('The full text is in the log');
  });

  test('names the next action that is denied', async () => {
    await sweep(1, 1, () => denied('ec2:DescribeVpcs'));
    await sweep(1, 1, () => denied('ec2:DescribeSubnets'));
    expect(rig.issues()).toMatchObject([{ body: expect.stringContaining('ec2:DescribeSubnets') }]);
  });
});
