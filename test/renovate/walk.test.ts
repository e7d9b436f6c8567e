import assert from 'node:assert/strict';
import { test } from 'node:test';
import { supports } from '../rig/eks/catalog.ts';
import { EKS_EXAMPLE, pinsOf, PRESET, versionsIn } from '../rig/eks/example.ts';
import { serveCatalog } from '../rig/eks/server.ts';
import { FakeGitHub } from '../rig/github/fake-github.ts';
import { succeeded } from '../rig/process.ts';
import { runAction } from '../rig/run-action.ts';
import { proposalsFor, type Proposal } from './renovate.ts';

const ORDER = ['review', 'staging', 'production'];

/** After each run of Renovate: the clusters whose updates merge, and how many add-on updates it must have offered. */
const ROUNDS = [
  { clusters: ['review'], addons: 0, preset: '1.34 1.33 1.33 1.34' },
  { clusters: ['staging', 'production'], addons: 2, preset: '1.34 1.34 1.34 1.35' },
  { clusters: ['review', 'staging'], addons: 4, preset: '1.35 1.35 1.34 1.35' },
  { clusters: ['production'], addons: 4, preset: '1.35 1.35 1.35 1.36' },
  { clusters: [], addons: 2, preset: '1.35 1.35 1.35 1.36' },
];

test('Renovate and the action walk three environments from 1.33 to 1.35', async (context) => {
  const github = await FakeGitHub.start({ files: EKS_EXAMPLE });
  context.after(() => github.stop());
  const inputs = { order: ORDER.join(), 'addon-catalog': await serveCatalog(), 'github-token': github.tokens.app };
  const clusterOf = (file: string): string => /cluster_version = "(.*?)"/.exec(github.readFile(file)!)![1]!;
  const isCluster = ({ packageName }: Proposal): boolean => packageName === 'amazon-eks';

  function assertSafe(proposal: Proposal): void {
    const cluster = clusterOf(proposal.file);
    if (isCluster(proposal)) assert.equal(proposal.to, `1.${Number(cluster.slice(2)) + 1}`);
    else assert.ok(supports(proposal.packageName, proposal.to, cluster), `${proposal.to} does not support ${cluster}.`);
  }

  async function merge({ file, from, to, branch }: Proposal): Promise<void> {
    const files = { [file]: github.readFile(file)!.replace(`"${from}"`, `"${to}"`) };
    const pull = github.openPullRequest({ branch: `${branch}-${to}`, files });
    const step = { cwd: github.checkout(pull), event: github.pullRequestEvent(pull), github, inputs };
    succeeded(await runAction('bump-eks-allowed-versions', step));
    github.merge(pull);
  }

  for (const round of ROUNDS) {
    const proposals = await proposalsFor(
      Object.fromEntries(Object.keys(EKS_EXAMPLE).map((file) => [file, github.readFile(file)!])),
    );
    proposals.forEach(assertSafe);
    assert.equal(new Set(proposals.map(({ branch }) => branch)).size, proposals.length, 'Updates share a branch.');
    const addons = proposals.filter((proposal) => !isCluster(proposal));
    assert.equal(addons.length, round.addons);

    for (const addon of addons) await merge(addon);
    for (const name of round.clusters) {
      await merge(
        proposals.find((proposal) => isCluster(proposal) && proposal.file === pinsOf(name)) ??
          assert.fail(`No update for ${name}.`),
      );
    }
    assert.equal(versionsIn(github.readFile(PRESET)), round.preset);
  }

  for (const file of ORDER.map(pinsOf)) {
    assert.equal(clusterOf(file), '1.35');
    assert.match(github.readFile(file)!, /v1\.13\.0-eksbuild\.1".*v1\.35\.0-eksbuild\.1"/s);
  }
});
