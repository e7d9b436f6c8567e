import { enclosingAddresses, within } from '../addresses/resources.ts';
import { attributeOf, stringOf, type Block } from '../hcl/syntax.ts';
import type { Instance } from './migration.ts';

/** Ends the name of the undeclared address by way of which a declared resource is forgotten. */
export const SET_ASIDE = '_forgotten';

export function withoutSpaces(text: string): string {
  return text.replace(/("(?:[^"\\]|\\.)*")|\s+/g, '$1');
}

/** The address that a `moved`, `removed` or `import` block has as this attribute. */
export function writtenAddress(block: Block, name: string, text: string): string | undefined {
  const address = attributeOf(block, name);
  return address && withoutSpaces(stringOf(address) ?? text.slice(address.start, address.end));
}

/** Whether a `moved` block, in the root or a module on the way, takes this resource of the call to where it lives on. */
export function isMovedAlready({ call, address }: Instance, relative: string): boolean {
  let rest = within(address, relative);
  return [...call.through, call].some(({ module }) => {
    // A move of the call as a whole carries nothing across the version.
    const inside = enclosingAddresses(rest).filter((one) => one.length > rest.length - relative.length);
    const names = inside.filter((one) => rest.startsWith(one));
    rest = rest.replace(/^module\.[^.[]+(\[(\d+|"([^"\\]|\\.)*")\])?\./, '');
    return module.files.some(({ body, text }) =>
      body.blocks.some(
        (block) =>
          block.type === 'moved' &&
          names.includes(writtenAddress(block, 'from', text) ?? '') &&
          !writtenAddress(block, 'to', text)?.includes(SET_ASIDE),
      ),
    );
  });
}
