import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { writeFiles } from '#test/rig/files';
import { succeeded } from '#test/rig/process';
import { startRegistry } from '#test/rig/registry/registry';
import { runAction } from '#test/rig/run-action';
import { tempDir } from '#test/rig/temp';
import { apply } from '#test/rig/terraform';
import { change, TriageRig } from '#test/rig/triage';
import { startMoto } from './moto.ts';
import { ACCOUNTS, bucketIn, ROOTS, versions } from './roots.ts';

const [VERSION, LOCK] = ['6.46.0', '.terraform.lock.hcl'];
const code = (days: number) => `resource "aws_cloudwatch_log_group" "audit" {
  name              = "audit"
  retention_in_days = ${days} # By law.
}
`;

test('"/steadystate fix" turns a change by hand into a pull request for its owner', async () => {
  const [moto, registry] = await Promise.all([startMoto(), startRegistry({ empty: true })]);
  await registry.publishRealProvider('hashicorp/aws', VERSION, `aws-${VERSION}`).prepare();
  const [account, env] = [ACCOUNTS.production, { ...registry.env, ...moto.env }];
  await moto.call(account, 's3', 'create_bucket', { Bucket: bucketIn(account) });
  const files = {
    'audit/connection.tf': ROOTS['audit/connection.tf'],
    'audit/versions.tf': versions(VERSION),
    'audit/main.tf': code(365),
  };
  const deployed = join(writeFiles(tempDir(), files), 'audit');
  await apply(deployed, env);
  await moto.call(account, 'logs', 'put_retention_policy', { logGroupName: 'audit', retentionInDays: 731 });

  const rig = await TriageRig.start({
    files: {
      ...files,
      [`audit/${LOCK}`]: readFileSync(join(deployed, LOCK), 'utf8'),
      'steadystate.json5': "{ rules: [{ paths: ['audit'], showValues: true }] }",
      CODEOWNERS: '/audit/ @api-owner\n',
    },
  });
  const { github } = rig;
  try {
    await rig.sweep({ audit: [change('aws_cloudwatch_log_group.audit')] }, { token: github.tokens.app });
    const [issue, reports] = [rig.issues()[0]!, tempDir()];
    const run = { eventName: 'issue_comment', event: github.comment(issue, '/steadystate fix', 'api-owner') };
    const step = async (inputs: Record<string, string>, options: object) =>
      succeeded(await runAction('drift-command', { ...run, cwd: github.checkout(), inputs, ...options }));

    const { outputs } = await step({ step: 'accept' }, { github });
    await step({ step: 'fix', states: outputs.states!, reports }, { env });
    await step({ step: 'answer', reports }, { github, token: github.tokens.app });

    const [pull] = github.pullRequests();
    expect(pull).toMatchObject({ assignees: ['api-owner'], body: expect.stringContaining(`Closes #${issue.number}`) });
    expect(issue.comments.at(-1)?.body).toContain(`Opened #${pull!.number}`);
    expect(github.readFile('audit/main.tf', pull!.headSha)).toBe(code(731));
  } finally {
    await github.stop();
  }
});
