import { attributeOf, blocksOf, type Block, type Expression } from '../hcl/syntax.ts';
import type { Path } from '../plan/differences.ts';
import { member } from '../plan/values.ts';
import type { CodeEdit } from './code.ts';
import { editPlace } from './edit-collections.ts';
import { isDocument, startsWith } from './leaves.ts';
import { checkOwn, type Place } from './places.ts';
import { attempt, Refusal, UNSHARE } from './refusal.ts';
import type { BlockSchema } from './schemas.ts';
import { addMember, addToBody } from './text/members.ts';
import { quoted } from './text/render.ts';

const IGNORE_ONE = 'Add ignore_changes for all of them yourself, or list this one under "ignoreDrift"';

/** As much of a leaf's path as `ignore_changes` can name: no item of a set, nothing inside a string, and no secret key. */
export function ignorablePath(
  path: Path,
  real: unknown,
  schema: BlockSchema | undefined,
  mayName: (path: Path) => boolean,
): Path {
  let [value, block, isList] = [real, schema, false];
  for (const [depth, step] of path.entries()) {
    const isReachable = typeof step === 'string' ? !isDocument(value) : isList && member(value, '1') === undefined;
    if (depth > 0 && (!isReachable || !mayName(path.slice(0, depth + 1)))) return path.slice(0, depth);
    value = member(value, String(step));
    if (typeof step === 'number') continue;
    isList = block?.block_types?.[step]?.nesting_mode === 'list';
    block = block?.block_types?.[step]?.block;
  }
  return path;
}

/** Writes or extends a resource's `ignore_changes`. */
export function ignoreChanges(place: Place, resource: Block, path: Path): CodeEdit {
  const { file } = place;
  const notOwn = attempt(() => checkOwn(place));
  // No variable can give one instance its own lifecycle.
  if (notOwn instanceof Refusal) throw new Refusal(notOwn.message.replace(UNSHARE, IGNORE_ONE));
  const [lifecycle] = blocksOf(resource, 'lifecycle');
  const code = traversal(path);
  if (!lifecycle)
    return editPlace(place, [addToBody(file.text, resource, `lifecycle {\n  ignore_changes = [${code}]\n}`)]);
  const list = attributeOf(lifecycle, 'ignore_changes');
  if (!list) return editPlace(place, [addToBody(file.text, lifecycle, `ignore_changes = [${code}]`)]);
  if (list.kind !== 'list') throw new Refusal('its ignore_changes is no list. Extend it yourself');
  const covers = (item: Expression): boolean => item.kind === 'reference' && startsWith(path.map(String), item.path);
  if (list.items.some(covers)) return { file, edits: [] };
  return editPlace(
    place,
    addMember(file.text, list, { position: list.items.length, isJson: false }, () => code),
  );
}

/** `tags["Owner"]`, `logging[0].enabled`. */
function traversal(path: Path): string {
  const steps = path.map((step, depth) => {
    if (typeof step === 'number') return `[${step}]`;
    return depth === 0 ? step : typeof path[depth - 1] === 'number' ? `.${step}` : `[${quoted(step, 'hcl')}]`;
  });
  return steps.join('');
}
