import { UserError } from '#core/errors';

/** What a run is given. It stops at each `pause` and each request until the scheduler lets it go on. */
export interface Turns {
  pause(): Promise<void>;
  fetch: typeof fetch;
  signal: AbortSignal;
}

/** One workflow run, which moves only when told to. */
export class Run {
  finished = false;
  readonly #controller = new AbortController();
  readonly #done: Promise<void>;
  #waiting: (() => void)[] = [];
  #onPause = (): void => undefined;

  constructor(fetchNow: typeof fetch, work: (turns: Turns) => Promise<void>) {
    const { signal } = this.#controller;
    const pause = async (): Promise<void> => {
      // Requests that were sent side by side may outlive the run.
      if (!this.finished && !signal.aborted) {
        await new Promise<void>((resume) => {
          this.#waiting.push(resume);
          this.#onPause();
        });
      }
      signal.throwIfAborted();
    };
    const turns: Turns = { pause, signal, fetch: (...request) => pause().then(() => fetchNow(...request)) };
    this.#done = pause()
      .then(() => work(turns))
      .catch((error: unknown) => {
        // A run may fail with a message. Anything else is a fault of ours.
        if (!signal.aborted && !(error instanceof UserError)) throw error;
      })
      .finally(() => (this.finished = true));
  }

  /** Lets it go on to its next pause, or to its end. */
  async step(): Promise<void> {
    const paused = new Promise<void>((resolve) => (this.#onPause = resolve));
    for (const resume of this.#waiting.splice(0)) resume();
    await Promise.race([paused, this.#done]);
  }

  async finish(): Promise<void> {
    while (!this.finished) await this.step();
  }

  /** No further request leaves. */
  async kill(): Promise<void> {
    this.#controller.abort();
    await this.finish();
  }
}
