import { setTimeout } from 'node:timers/promises';

export interface Clock {
  /** Milliseconds since the epoch. */
  now(): number;
  sleep(milliseconds: number): Promise<void>;
}

/** The real time. Sleep ends with an error when the job is cancelled. */
export function systemClock(signal?: AbortSignal): Clock {
  return { now: Date.now, sleep: (milliseconds) => setTimeout(milliseconds, undefined, { signal }) };
}
