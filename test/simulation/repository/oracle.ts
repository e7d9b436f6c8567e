import type { FakeGitHub, PullRequest } from '#test/rig/github/fake-github';
import { inputsOf } from './infrastructure.ts';

/** By state, the inputs of which Terraform made an empty plan. */
export type EmptyPlans = ReadonlyMap<string, string>;

/** One run of the gate. */
interface Witnessed {
  pull: PullRequest;
  head: string;
  plans: EmptyPlans;
  /** The base and what merging would have given, when the gate last read the base. */
  read?: { base: string; merged: string };
  ended: boolean;
}

export interface Witness {
  /** Call it for each request that GitHub has answered. */
  saw(url: string): void;
  /** A run that `concluded` was neither killed nor stopped by an error, and so overrules those before it. */
  end(concluded: boolean): void;
}

/** Tells whether a merge was proven, from GitHub's own test merges and from what the states truly read. */
export class Oracle {
  readonly unproven: string[] = [];
  readonly #github: FakeGitHub;
  readonly #states: string[];
  readonly #standing = new Set<Witnessed>();
  #checked = 0;

  constructor(github: FakeGitHub, states: string[]) {
    this.#github = github;
    this.#states = states;
  }

  watchGate(pull: PullRequest, head: string, plans: EmptyPlans): Witness {
    const earlier = [...this.#standing].filter((other) => other.ended && other.pull === pull && other.head === head);
    const run: Witnessed = { pull, head, plans, ended: false };
    this.#standing.add(run);
    return {
      saw: (url) => {
        const readsBase = url.endsWith(`/branches/${pull.base}`) || (!run.read && url.endsWith(`/${pull.number}`));
        if (readsBase && pull.headSha === head && pull.mergeSha)
          run.read = { base: pull.baseSha, merged: pull.mergeSha };
      },
      end: (concluded) => {
        this.checkMerges();
        run.ended = true;
        if (concluded) for (const other of earlier) this.#standing.delete(other);
      },
    };
  }

  /** Call it after anything that can lead to a merge. */
  checkMerges(): void {
    for (const { number, headSha } of this.#github.merges.slice(this.#checked)) {
      const runs = [...this.#standing].filter(({ pull, head }) => pull.number === number && head === headSha);
      if (!runs.some((run) => this.#proves(run))) this.unproven.push(`#${number} merged unproven`);
    }
    this.#checked = this.#github.merges.length;
  }

  #proves({ read, plans }: Witnessed): boolean {
    if (!read) return false;
    return this.#states.every((state) => {
      const [before, after] = [read.base, read.merged].map((commit) =>
        inputsOf(state, (path) => this.#github.readFile(path, commit)),
      );
      return before === after || plans.get(state) === after;
    });
  }
}
