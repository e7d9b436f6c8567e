import { RateLimitError } from '#github/errors';

export type Limit = 'max-writes' | 'rate limit';

/** `max-writes` is used up. */
class OutOfWrites extends Error {}

export class Budget {
  #left: number;
  #reserved = 0;

  constructor(writes: number) {
    this.#left = writes;
  }

  /** Keeps writes back for what must come last, but never all that are left. */
  reserve(writes: number): void {
    this.#reserved = Math.min(writes, Math.max(0, this.#left - 1));
  }

  /** Call before each write. Stopping between any two is safe. */
  spend(): void {
    if (this.#left <= this.#reserved) throw new OutOfWrites();
    this.#left--;
  }
}

/** Whether an error only means that the rest must wait for the next run. */
export function limitReached(error: unknown): Limit | undefined {
  if (error instanceof OutOfWrites) return 'max-writes';
  return error instanceof RateLimitError ? 'rate limit' : undefined;
}
