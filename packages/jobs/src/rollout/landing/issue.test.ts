import { describe, expect, test } from '@jest/globals';
import { BACKEND, config, names, OLD, pin, start, TO, WAVES } from '#test/rig/landing';

describe('the issue "Rollouts"', () => {
  test("shows waves, shared causes and owners, and users' text stays text", async () => {
    const call = `${BACKEND}module "m" {\n  source = "../../modules/m"\n}\n`;
    const files = {
      ...config(WAVES),
      '.github/CODEOWNERS': '/dev/ @ann\n',
      'modules/m/main.tf': pin(OLD),
      'dev/m1/main.tf': call,
      'dev/m2/main.tf': call,
    };
    const { rig, github } = await start(['dev/a', 'dev/@ann|#1', 'prod/a'], { files });
    github.addUser('ann');
    rig.planOf = (state) => (['dev/m1', 'dev/@ann|#1'].includes(state) ? 'Ask @ann <b>|' : []);
    await rig.run(TO);
    const { body, notified } = github.issues()[0]!;
    expect(notified).toEqual([]);
    expect(body.split('\n').filter((line) => line.startsWith('| `'))).toEqual([
      '| `hashicorp/null 1.1.0` | 1 | 1 | 0 | 3 |',
      '| `hashicorp/null 1.1.0` | 2 | 2 | 1 | 0 |',
      '| `hashicorp/null 1.1.0` | 1 | `prod/a` | 2026-01-06 03:00 UTC | Wave 1 has not had it for long enough. |',
      '| `hashicorp/null 1.1.0` | error | 3 | `dev/@ann\\|#1, dev/m1`, and 1 that shares a file | plan failed. Ask `@ann` &lt;b&gt;\\| |',
      '| `@ann` | 2 | `dev/@ann\\|#1` (error), `dev/m1` (error) |',
    ]);
  });

  test('fits GitHub, however many causes there are', async () => {
    const { rig, github } = await start(names(`${'long-'.repeat(40)}/${'name-'.repeat(40)}`, 100));
    rig.planOf = (state) => `Cannot plan ${state}`;
    await rig.run(TO);
    expect(github.issues()[0]!.body).toMatch(/…and \d+ more[^]*Held, by owner/);
  });

  test('is one again after runs that overlapped have each opened one', async () => {
    const { rig, github, expectRest } = await start(['a']);
    rig.planOf = () => 'No credentials';
    await rig.run(TO);
    const { title, body, labels } = github.issue(1);
    github.openIssue({ title, body, labels }, 'steadystate[bot]');
    await rig.run();
    expect(github.issues().map(({ stateReason }) => stateReason)).toEqual([null, 'duplicate']);
    await expectRest();
  });
});
