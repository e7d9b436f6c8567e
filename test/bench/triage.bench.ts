import { parseCodeowners } from '#github/codeowners';
import { writeReport } from '#terraform/plan/report-files';
import { FakeGitHub } from '#test/rig/github/fake-github';
import { interleaved, peakRss, type BenchRow } from '#test/rig/measure';
import { Repo } from '#test/rig/repo';
import { runAction } from '#test/rig/run-action';
import { tempDir } from '#test/rig/temp';
import { change, reportOf } from '#test/rig/triage';

const idsOf = (size: number) => Array.from({ length: size }, (_, index) => `services/s${index}/production`);
const ownersOf = (ids: string[]) => ids.map((id, index) => `/${id}/ @acme/team-${index % 200}\n`).join('');

/** The whole action over a repository of this many states, half of them drifted. */
function sweepOf(size: number, github: FakeGitHub) {
  const ids = idsOf(size);
  const roots = ids.map((id) => [`${id}/main.tf`, `terraform {\n  backend "s3" {\n    key = "${id}"\n  }\n}\n`]);
  const repo = Repo.create({ ...Object.fromEntries(roots), CODEOWNERS: ownersOf(ids) });
  const [commit, reports] = [repo.sha(), tempDir()];
  for (const [index, id] of ids.entries()) {
    const changes = Array.from({ length: index % 2 ? 5 : 0 }, (_, n) => change(`aws_s3_bucket.b${(index + n) % 50}`));
    writeReport(reports, reportOf(id, changes, { commit }));
  }
  // Writes are paced at one a second, which would hide all else.
  const inputs = { reports, 'max-writes': 5 };
  return async (env = {}) => {
    const { exitCode, outputs, stdout } = await runAction('drift-triage', { cwd: repo.dir, github, inputs, env });
    if (exitCode !== 0 || outputs.opened !== '4') throw new Error(stdout.slice(-2000));
  };
}

async function triageRows(): Promise<BenchRow[]> {
  const hubs = [await FakeGitHub.start(), await FakeGitHub.start()] as const;
  try {
    const sweeps = { small: sweepOf(2000, hubs[0]), large: sweepOf(20_000, hubs[1]) };
    const { small, large } = await interleaved(sweeps, { rounds: 3 });
    const { mebibytes } = await peakRss(sweeps.large);
    const [ratio, megabytes] = [large.wall / small.wall, mebibytes * 1.048576];
    return [
      {
        work: 'Triage of 20,000 reports against 2,000',
        measured: `${ratio.toFixed(1)}x (${large.wall.toFixed(1)} s, ${small.wall.toFixed(1)} s)`,
        target: 'at most 12x',
        holds: ratio <= 12,
      },
      {
        work: 'Triage of 20,000 reports, peak memory',
        measured: `${Math.round(megabytes)} MB`,
        target: 'under 512 MB',
        holds: megabytes < 512,
      },
    ];
  } finally {
    for (const github of hubs) await github.stop();
  }
}

async function codeownersRow(): Promise<BenchRow> {
  const files = idsOf(2000).map((id) => `${id}/main.tf`);
  const lookUp = (rules: number) => {
    const codeowners = parseCodeowners(ownersOf(idsOf(rules)) + '/services/*/production/*.tf @all');
    return () => Array.from({ length: 50 }, () => files.map(codeowners.ownersOf));
  };
  const { few, many } = await interleaved({ few: lookUp(20), many: lookUp(2000) });
  const ratio = many.wall / few.wall;
  return {
    work: 'Owners of 2,000 paths, 2,000 rules against 20',
    measured: `${ratio.toFixed(1)}x (${((many.wall / 50) * 1000).toFixed(1)} ms)`,
    target: 'at most 5x',
    holds: ratio <= 5,
  };
}

export default async (): Promise<BenchRow[]> => [...(await triageRows()), await codeownersRow()];
