import type { Violation } from '#core/job';
import type { HeldResource } from './inventory.ts';
import type { RemoteCall } from './recipes/calls.ts';

/** One block of a migration. `id` is an HCL expression. */
export type MigrationBlock =
  | { kind: 'moved'; from: string; to: string }
  | { kind: 'removed'; from: string }
  | { kind: 'import'; to: string; id: string };

export interface Migration {
  steps: MigrationBlock[];
  /** What a person must do to the configuration. */
  tasks: Violation[];
}

/** One instance of a call, and what the state holds in it. */
export interface Instance {
  call: RemoteCall;
  address: string;
  held: Map<string, HeldResource>;
}
