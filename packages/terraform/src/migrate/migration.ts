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

/** A resource that moves, since the call now describes it as it is. Addresses are relative to the call. */
export interface Kept {
  from: string;
  to: string;
}

export function taskAt({ call }: RemoteCall, message: string): Violation {
  return { file: call.file.realPath, line: call.block.line, message };
}

/** The same for each root and each address that reaches one `module` block. */
export function placeOf({ call }: RemoteCall): string {
  return `${call.file.realPath}:${call.block.line}`;
}

/** Names one input of a `module` block. It holds no line, so edits do not change it. */
export function inputId({ call }: RemoteCall, input: string): string {
  return `${call.file.realPath}:${call.name}.${input}`;
}
