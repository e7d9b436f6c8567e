import { enclosingAddresses, within } from '../addresses/resources.ts';
import { attributesIn, blocksOf } from '../hcl/syntax.ts';
import type { Module } from '../modules/load.ts';
import type { HeldResource } from './inventory.ts';
import type { RemoteCall } from './recipes/calls.ts';
import { instancesOf } from './steps.ts';
import { isMovedAlready, writtenAddress } from './written-moves.ts';

/** What the root's `removed` blocks would forget in the calls. Only a plan tells which of it is still needed. */
export function forgottenByBlocks(
  root: Module,
  calls: readonly RemoteCall[],
  inventory: readonly HeldResource[],
): string[] {
  const moves = new Map<string | undefined, string | undefined>();
  const removed = new Set<string | undefined>();
  for (const { body, text } of root.files) {
    for (const block of blocksOf(body, 'moved'))
      moves.set(writtenAddress(block, 'from', text), writtenAddress(block, 'to', text));
    for (const block of blocksOf(body, 'removed')) {
      const forgets = attributesIn(block).some(({ name, source }) => name === 'destroy' && source === 'false');
      if (forgets) removed.add(writtenAddress(block, 'from', text));
    }
  }
  return calls
    .flatMap((call) => instancesOf(call, inventory))
    .flatMap((instance) =>
      [...instance.held.keys()]
        .filter((relative) => !isMovedAlready(instance, relative))
        .map((relative) => within(instance.address, relative)),
    )
    .filter((address) => enclosingAddresses(moves.get(address) ?? address).some((one) => removed.has(one)));
}
