/** Why a change is not written. It tells people what they can do, and names no value and no nested key. */
export class Refusal extends Error {}

/** The literal is not this resource's alone, so an expression on the way to it may still be amended. */
export class SharedRefusal extends Refusal {}

export const SENSITIVE_VALUE = 'it is sensitive, or holds the text of a secret. Change it where the secret is kept';
export const BY_HAND = 'To keep it, edit the code yourself';
export const UNSHARE = 'Give this one a value of its own, or edit it for all';

/** The result, or the refusal in its place. */
export function attempt<Result>(work: () => Result): Result | Refusal {
  try {
    return work();
  } catch (error) {
    if (error instanceof Refusal) return error;
    throw error;
  }
}
