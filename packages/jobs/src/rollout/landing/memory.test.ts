import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from '@jest/globals';
import { storeFile } from '#github/refs';
import { connect } from '#github/client';
import { tempDir } from '#test/rig/temp';
import { MEMORY, start, TO } from '#test/rig/landing';

describe('what one step or run leaves for the next', () => {
  test('a lost or unreadable memory costs plans, and a newer one stops the run', async () => {
    const { rig, github, plansOf, expectRest } = await start(['a']);
    const client = connect({ owner: 'acme', repo: 'infrastructure' }, github.tokens.app, rig.context(tempDir()));
    const store = (text: string) =>
      storeFile(
        client,
        { ref: 'steadystate/rollouts', parent: github.sha(MEMORY), message: 'x' },
        { path: 'rollouts.json', text },
      );
    rig.planOf = () => 'No credentials';
    await rig.run(TO);
    github.deleteRef(MEMORY);
    expect(await plansOf(TO)).toEqual(['a']);

    await store('{"format": 1, "held": [');
    await rig.run();
    expect(new Set(rig.warnings.splice(0))).toEqual(new Set([expect.stringContaining('cannot be read')]));
    await expectRest();
    expect(rig.warnings).toEqual([]);

    await store('{"format": 2}');
    await expect(rig.run(TO)).rejects.toThrow('newer steadystate');
  });

  test('a dry run writes nothing, and neither does a run whose file is not that of "digest"', async () => {
    const { rig, github } = await start(['a']);
    const inputs: Record<string, string> = { ...TO, 'dry-run': 'true' };
    const steps = rig.steps({ inputs });
    const { digest } = (await steps.prepare()).outputs;
    await steps.plan();
    Object.assign(inputs, { digest });
    expect(await steps.land()).toMatchObject({ headline: expect.stringMatching(/^Dry run.* 1 state landed/) });

    inputs['dry-run'] = 'false';
    appendFileSync(join(steps.folder, 'steadystate/rollout.json'), ' ');
    await expect(steps.land()).rejects.toThrow('not the file that "digest" is of');
    expect(github.calls.writes()).toEqual([]);
  });
});
