import { afterEach, beforeEach, expect, test } from '@jest/globals';
import { change, stateOf, TriageRig, type Plan } from '#test/rig/triage';
import { ownerLabels } from './owner-labels.ts';

let rig: TriageRig;
beforeEach(async () => void (rig = await TriageRig.start()));
afterEach(() => rig.github.stop());

const sweep = (owners: string[], api: Plan = [change()]) =>
  rig.sweep({ api }, { states: [stateOf('api', { owners })] });

test.each(['steadystate', 'x'.repeat(38)])('under the label %s, each owner has one of their own', (label) => {
  const long = `@acme/${'platform-'.repeat(8)}`;
  const owners = ['@drift', '@acme/drift', '@other/drift', `${long}a`, `${long}b`, 'ann@example.com', 'bo@example.com'];
  const labels = ownerLabels([...owners, '@ACME/Drift'], label);
  expect([labels.length, new Set(labels).size]).toEqual([owners.length, owners.length]);
  for (const each of labels) expect(each).toMatch(/^(?!.*example)(?=.*:owner\/)[\w:/.-]{1,50}$/);
});

test.each<[Plan]>([[[change()]], ['No credentials']])('a new issue is opened with them', async (plan) => {
  expect(await rig.writesOf(() => sweep(['@api-owner', '@acme/data'], plan))).toEqual(['POST issues', 'POST issues']);
  expect(rig.issues()[0]!.labels.slice(2)).toEqual(['steadystate:owner/api-owner', 'steadystate:owner/acme/data']);
});

test("they follow CODEOWNERS, and a person's stay", async () => {
  await sweep(['@ann']);
  const issue = rig.issues()[0]!;
  const { body } = issue;
  rig.github.label(issue, 'urgent', 'steadystate:owner/helper');
  for (const owner of ['bob', 'cy']) {
    await sweep([`@${owner}`]);
    expect(issue.labels.slice(2)).toEqual(['urgent', 'steadystate:owner/helper', `steadystate:owner/${owner}`]);
  }
  expect(issue.body).toBe(body);
  expect(await rig.writesOf(() => sweep(['@cy']))).toEqual([]);
});

test('older issues get theirs with the writes that are left', async () => {
  const plans = { a: [change()], b: [change()], c: [change()] };
  await rig.sweep(plans);
  for (const issue of rig.issues()) rig.github.edit(issue, { labels: issue.labels.slice(0, 2) });
  for (const labelled of ['2 older issues', '1 older issue']) {
    const { headline, outputs } = await rig.sweep(plans, { inputs: { 'max-writes': '3' } });
    expect([headline, outputs.updated]).toEqual([expect.stringContaining(`Labelled ${labelled}`), 0]);
  }
  expect(rig.github.issues({ label: 'steadystate:owner/api-owner' })).toHaveLength(3);
});
