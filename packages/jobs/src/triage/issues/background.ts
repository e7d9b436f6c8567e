import { unique } from '#core/collections';
import { handling } from '#core/errors';
import { memoized } from '#core/memoized';
import { lastCommitOf, pullRequestOf, type AuthoredCommit } from '#github/authorship';
import { GitHubError } from '#github/errors';
import { toolOf } from '#terraform/run/tool';
import { leadsIn } from '../decide/findings.ts';
import type { Drift, Problem } from '../decide/observations.ts';
import type { StateCode } from '../facts/code.ts';
import type { Triage } from '../facts/facts.ts';

// More than an issue has room for.
const MOST_ADDRESSES = 300;
const MOST_PATHS = 6;
const MOST_REQUESTS = 1000;
const MOST_REFUSALS = 3;
// Half of what the workflow's token has in an hour. The issues themselves need the rest.
const SPARE_REQUESTS = 500;

/** The commit that an unapplied change likely came with. */
export interface Origin extends AuthoredCommit {
  pullRequest?: number;
}

/** What an issue says beyond its report. It never decides whether the issue is written, and any of it may be missing. */
export interface Background {
  code?: StateCode;
  origin?: Origin;
}

export function backgroundFinder(triage: Triage): (problem: Problem) => Promise<Background> {
  const originOf = originFinder(triage);
  return async (problem) => {
    if (problem.kind === 'dashboard') return {};
    const { state, report } = problem.kind === 'outage' ? problem.failures[0] : problem;
    const drift = problem.kind === 'drift' ? problem : undefined;
    const changes = (drift ? leadsIn(drift) : []).flatMap(({ change, followers }) => [change, ...followers]);
    const code = await triage.codeOf?.({
      state,
      commit: (drift ?? report).commit,
      tool: report.tool ?? toolOf(state, triage.options.tool),
      addresses: changes.slice(0, MOST_ADDRESSES).map(({ address }) => address),
    });
    return { code, origin: drift && code && (await originOf(drift, code)) };
  };
}

/** States that share a module share its answers. */
function originFinder({ github, log }: Triage): (drift: Drift, code: StateCode) => Promise<Origin | undefined> {
  let requests = 0;
  const bounded = <Answer>(ask: (key: string) => Promise<Answer>): ((key: string) => Promise<Answer | undefined>) => {
    let refusals = 0;
    return memoized(async (key) => {
      if (refusals >= MOST_REFUSALS || github.requestsLeft() <= SPARE_REQUESTS || ++requests > MOST_REQUESTS) return;
      return ask(key).catch(
        handling(GitHubError, ({ message }) => {
          if (refusals++ === 0) log.info(`Some issues do not say where a change came from. ${message}`);
          return undefined;
        }),
      );
    });
  };
  const historyAt = memoized((head: string) => bounded((path) => lastCommitOf(github, head, path)));
  const pullOf = bounded((commit) => pullRequestOf(github, commit));

  return async (drift, { addresses, valueFiles }) => {
    const unapplied = leadsIn(drift).filter(({ change, finding }) => finding === 'unapplied' || change.partlyUnapplied);
    const [first = [], ...others] = unapplied.map(({ change }) => addresses.get(change.address)?.paths ?? []);
    let newest: AuthoredCommit | undefined;
    for (const path of unapplied[0] ? unique([...first, ...valueFiles, ...others.flat()]).slice(0, MOST_PATHS) : []) {
      const commit = await historyAt(drift.commit)(path);
      // The newest of only some would blame the wrong person.
      if (!commit) return undefined;
      if (!newest || commit.time > newest.time) newest = commit;
    }
    const pull = newest && (await pullOf(newest.id));
    return newest && { ...newest, author: pull?.author ?? newest.author, pullRequest: pull?.number };
  };
}
