/** `max-writes` is used up. */
export class OutOfWrites extends Error {}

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
