import * as v from 'valibot';
import type { Clock } from '#core/clock';

const responseSchema = v.object({
  headers: v.object({
    'x-ratelimit-reset': v.string(),
    'x-ratelimit-remaining': v.optional(v.string()),
    'x-ratelimit-resource': v.optional(v.string()),
  }),
});

/** What GitHub's answers have said about the token's hourly limits. */
export class Allowance {
  readonly #clock: Clock;
  #lastReset = 0;
  #rest = { left: Infinity, resetsAt: 0 };

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  note(response: unknown): void {
    if (!v.is(responseSchema, response)) return;
    const { headers } = response;
    this.#lastReset = Number(headers['x-ratelimit-reset']) * 1000;
    if (headers['x-ratelimit-resource'] === 'graphql') return;
    this.#rest = { left: Number(headers['x-ratelimit-remaining'] ?? Infinity), resetsAt: this.#lastReset };
  }

  /** For the limit of the latest answer, be it REST's or GraphQL's. */
  secondsToReset(): number {
    return Math.max(0, Math.ceil((this.#lastReset - this.#clock.now()) / 1000));
  }

  requestsLeft(): number {
    return this.#clock.now() < this.#rest.resetsAt ? this.#rest.left : Infinity;
  }
}
