import type { PlannedChange } from '../../plan/report.ts';

export interface PlanViolation {
  /** Empty when the plan as a whole is at fault. */
  address: string;
  /** What the plan does, or should have done. For the plan as a whole: `error`, `incomplete` or `missing`. */
  action: string;
  message: string;
  /** What `accept` knows it by. Absent when it cannot be accepted. */
  name?: string;
  /** The attribute that an update changes, after the blocks that it is in. */
  attribute?: string;
  /** The attributes that force a replacement. */
  replacedBy?: string[];
}

/** The earlier address counts too: a move to a mistyped address deletes the resource under its new name. */
export function byEitherAddress(matches: (address: string) => boolean): (change: PlannedChange) => boolean {
  return ({ address, previousAddress }) => matches(address) || (!!previousAddress && matches(previousAddress));
}
