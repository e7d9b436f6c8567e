import { afterEach, beforeEach, expect, test } from '@jest/globals';
import { quietUrlOf } from '#github/links';
import { change, TriageRig } from '#test/rig/triage';
import type { CodeLookup } from '../facts/code.ts';

let rig: TriageRig;
beforeEach(async () => void (rig = await TriageRig.start({ files: { 'module/main.tf': '' } })));
afterEach(() => rig.github.stop());

/** Twelve states with an unapplied change, each in the file that `fileOf` gives it. */
async function sweep(fileOf: (state: string) => string) {
  const asked: string[] = [];
  const codeOf: CodeLookup = ({ state }) => {
    asked.push(state.id);
    const addresses = new Map([['a.b', { paths: [fileOf(state.id)] }]]);
    return Promise.resolve({ addresses, valueFiles: [], accounts: [], variables: [] });
  };
  const plans = Array.from(
    { length: 12 },
    (_, index) => [`s${index}`, [change('a.b', { cause: 'unapplied' })]] as const,
  );
  rig.github.calls.reset();
  await rig.sweep(Object.fromEntries(plans.map(([id, plan]) => [id, [...plan]])), { codeOf, commit: rig.github.sha() });
  return { asked, requests: rig.github.calls.filter(({ name }) => name.includes('/commits')).length };
}

test('states that share a file share two requests, and an issue that stays costs none', async () => {
  expect(await sweep(() => 'module/main.tf')).toMatchObject({ requests: 2 });
  expect(rig.issues().filter(({ body }) => body.includes('It likely came with'))).toHaveLength(12);
  expect(await sweep(() => 'module/main.tf')).toEqual({ asked: [], requests: 0 });
});

test('a token that may not read commits loses that line, and soon stops asking', async () => {
  rig.github.setWorkflowPermissions({ issues: 'write' });
  expect(await sweep((state) => `${state}/main.tf`)).toMatchObject({ requests: 3 });
  expect(rig.issues().filter(({ body }) => !body.includes('It likely came with'))).toHaveLength(12);
});

test('a pull request is linked only where that leaves no trace in it', () => {
  expect(quietUrlOf({ webUrl: 'https://github.com/a/b' }, 7)).toBe('https://redirect.github.com/a/b/pull/7');
  expect(quietUrlOf({ webUrl: 'https://acme.ghe.com/a/b' }, 7)).toBeUndefined();
});
