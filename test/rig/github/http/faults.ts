import { createHash } from 'node:crypto';
import type { Call } from './gateway.ts';

const KINDS = ['error-before', 'error-after', 'drop-before', 'drop-after', 'primary-limit', 'secondary-limit'] as const;

/** A 5xx or a dropped connection, before or after the request has had its effect; or a rate limit. */
export type FaultKind = (typeof KINDS)[number];

export interface Fault {
  /** Of several, one is drawn each time. Default: all with `rate`, or else `error-before`. */
  kind?: FaultKind | FaultKind[];
  /** A predicate, or a pattern or substring of a call's `name`. Default: every call. */
  when?: ((call: Call) => boolean) | RegExp | string;
  /** Default: once, or without end when `rate` is given. */
  times?: number;
  /** The share of matching calls that fail, drawn from `seed`. */
  rate?: number;
  seed?: number;
  /** Of an error. Default 502. */
  status?: number;
  /** Seconds until a rate limit says that it will lift. Default 1. */
  retryAfter?: number;
}

export interface Strike {
  kind: FaultKind;
  status: number;
  retryAfter: number;
}

export class Faults {
  readonly #active = new Set<(call: Call) => Strike | undefined>();

  add(fault: Fault): () => void {
    const { when = '', rate, seed = 0, status = 502, retryAfter = 1 } = fault;
    const kinds = [fault.kind ?? (rate === undefined ? 'error-before' : KINDS)].flat() as FaultKind[];
    const applies = (call: Call) => {
      if (typeof when === 'function') return when(call);
      return typeof when === 'string' ? call.name.includes(when) : when.test(call.name);
    };
    let left = fault.times ?? (rate === undefined ? 1 : Infinity);
    let draws = 0;
    const random = () => createHash('sha1').update(`${seed} ${draws++}`).digest().readUInt32BE() / 2 ** 32;
    const strike = (call: Call) => {
      if (left === 0 || !applies(call) || random() >= (rate ?? 1)) return undefined;
      left--;
      return { kind: kinds[Math.floor(random() * kinds.length)]!, status, retryAfter };
    };
    this.#active.add(strike);
    return () => void this.#active.delete(strike);
  }

  draw(call: Call): Strike | undefined {
    for (const strike of this.#active) {
      const struck = strike(call);
      if (struck) return struck;
    }
    return undefined;
  }
}
