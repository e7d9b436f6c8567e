/** The sweep's workflow as `init` writes it, started by comments under act. */
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { PROJECT_REF, PROJECT_REPOSITORY } from '#core/project';
import { initWorkflows } from '#test/rig/act/init-workflows';
import { runWorkflow } from '#test/rig/act/run-workflow';
import { writeFiles } from '#test/rig/files';
import { FakeGitHub } from '#test/rig/github/fake-github';
import { tempDir } from '#test/rig/temp';
import { apply } from '#test/rig/terraform';
import { change, TriageRig } from '#test/rig/triage';

const HOOK = `inputs: { plan-env: { description: a }, matrix: { description: b } }
runs:
  using: composite
  steps:
    - shell: bash
      run: echo "TF_VAR_team=\${{ fromJSON(inputs.matrix).team }}" >> "$GITHUB_ENV"
`;

test("a stranger's comment starts nothing, an owner's fix gets its reply, and their recheck closes the issue", async () => {
  const code = `terraform {\n  backend "local" {\n    path = "${tempDir()}/s"\n  }\n}
variable "team" {}\nresource "terraform_data" "d" { input = var.team }\n`;
  await apply(writeFiles(tempDir(), { 'main.tf': code }), { TF_VAR_team: 'blue' });
  const rig = await TriageRig.start({
    files: {
      'api/main.tf': code,
      'web/main.tf': code,
      'steadystate.json5': "{ rules: [{ paths: ['api'], matrix: { team: 'blue' }, showValues: true }] }",
      '.github/actions/steadystate-setup/action.yml': HOOK,
    },
  });
  const { github } = rig;
  try {
    const workflows = await initWorkflows(github);
    await rig.sweep({ api: [change()], web: [change()] }, { token: github.tokens.app });
    const [api, web] = rig.issues();
    const dashboard = rig.dashboard().body;
    const comment = (as: string, command = 'recheck') =>
      workflows.sweep({
        eventName: 'issue_comment',
        event: github.comment(api!, `/steadystate ${command}\r\nCANARY`, as),
      });

    github.calls.reset();
    const stranger = await comment('outsider');
    expect(stranger.results).toEqual({ states: 'success', plan: 'skipped', triage: 'skipped' });
    expect(github.calls.writes()).toEqual([]);

    const fix = await comment('api-owner', 'fix');
    expect([fix.conclusion, api!.state]).toEqual(['success', 'open']);
    expect(api!.comments.at(-1)?.body).toContain('There is no drift in `api`');

    const owner = await comment('api-owner');
    expect(owner.results).toEqual({ states: 'success', plan: 'success', triage: 'success' });
    expect([api!.state, web!.state, rig.dashboard().body]).toEqual(['closed', 'open', dashboard]);
    expect(api!.comments.slice(4)).toMatchObject([
      { body: expect.stringContaining('is empty. This issue is closed.') },
    ]);
    expect(stranger.log + fix.log + owner.log).not.toContain('CANARY');
    expect(github.calls.unknown()).toEqual([]);
  } finally {
    await github.stop();
  }
});

test('a caller with its own use for comments still gets a sweep', async () => {
  const caller = `on: issue_comment
jobs:
  drift:
    uses: ${PROJECT_REPOSITORY}/.github/workflows/sweep.yml@${PROJECT_REF}
    permissions: { contents: read, id-token: write, issues: write, pull-requests: write }
`;
  const [github, folder] = [await FakeGitHub.start(), writeFiles(tempDir(), { 'caller.yml': caller })];
  const event = github.comment(github.openIssue({ title: 'Sweeps' }), '/sweep');
  const running = runWorkflow({ workflow: join(folder, 'caller.yml'), github, eventName: 'issue_comment', event });
  const { jobs } = await running.finally(() => github.stop());
  expect(jobs[0]?.outputs.states).toMatchObject({ count: '0' });
});
