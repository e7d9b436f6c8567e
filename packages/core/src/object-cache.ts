const BY_ID = /^([\da-f]{40}|[\da-f]{64})(:|$)/;
const LARGEST = 64 * 1024;
const IN_ALL = 4 * 1024 * 1024;

/**
 * What git has said of objects that it found, which saves starting it again. It holds only what cannot change, so
 * nothing under a name such as HEAD. Long answers are left out, as they would cost much memory and save little.
 */
export class ObjectCache {
  readonly #answers = new Map<string, string>();
  #size = 0;

  /** `object` is a revision or `REVISION:PATH`. */
  get(object: string): string | undefined {
    return this.#answers.get(object);
  }

  keep(object: string, answer: string): void {
    const size = object.length + answer.length;
    if (size > LARGEST || this.#size + size > IN_ALL || !BY_ID.test(object) || this.#answers.has(object)) return;
    this.#answers.set(object, answer);
    this.#size += size;
  }
}
