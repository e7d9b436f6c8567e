/** Why a change is not written. It is told to people, so it names no value and no nested key. */
export class Refusal extends Error {}

/** The literal is not this resource's alone, so an expression on the way to it may still be amended. */
export class SharedRefusal extends Refusal {}

export const SENSITIVE_VALUE = 'it is sensitive, or holds the text of a secret';

/** The result, or the refusal in its place. */
export function attempt<Result>(work: () => Result): Result | Refusal {
  try {
    return work();
  } catch (error) {
    if (error instanceof Refusal) return error;
    throw error;
  }
}
