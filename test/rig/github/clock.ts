import type { Clock } from '#core/clock';

/** A clock that moves only when someone sleeps on it or advances it. */
export class FakeClock implements Clock {
  #time: number;

  constructor(start: string | number = '2026-01-05T03:00:00Z') {
    this.#time = new Date(start).getTime();
  }

  now = (): number => this.#time;

  sleep = async (ms: number): Promise<void> => this.advance(ms);

  advance(ms: number): void {
    this.#time += Math.max(0, ms);
  }
}
