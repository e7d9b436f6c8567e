import { memoizedWeakly } from '#core/memoized';
import { attributeOf, attributesIn, childrenOf, type Block, type Body, type Expression } from '../hcl/syntax.ts';
import { startsWith } from './leaves.ts';
import { locationOf, type Instance, type Site } from './places.ts';

/** Where a value is read, and by which expression, if that is to be left out. */
type Reading = Pick<Site, 'file' | 'scope' | 'instance'> & { expression?: Expression };

interface Reader {
  expression: Expression;
  path: string[];
}

const readersIn = memoizedWeakly((body: Body) => attributesIn(body).flatMap(({ value }) => readersWithin(value)));

function readersWithin(expression: Expression): Reader[] {
  if (expression.kind === 'reference') return [{ expression, path: expression.path }];
  const [map, key, ...others] = expression.kind === 'call' && expression.name === 'lookup' ? expression.args : [];
  if (map?.kind === 'reference' && key?.kind === 'literal')
    return [{ expression: map, path: [...map.path, String(key.value)] }, ...others.flatMap(readersWithin)];
  return childrenOf(expression).flatMap(readersWithin);
}

/**
 * Says where else a value is read, such as `var.sizes.small`. What `count` switches off today still reads it. The
 * resource's own block may read it again, and so may an output that no caller reads, of which the plan tells.
 */
export function otherReader(site: Reading, path: readonly string[]): string | undefined {
  const { scope, instance, expression: own } = site;
  const isOwnResource = (block: Block): boolean =>
    block.type === 'resource' && instance?.blocks.some((each) => each.block === block) === true;
  const bodies =
    path[0] === 'each'
      ? (instance?.blocks ?? [])
      : scope.files.flatMap((file) =>
          [...file.body.blocks, { attributes: file.body.attributes, blocks: [] }].map((block) => ({ file, block })),
        );
  for (const { file, block } of bodies) {
    if ('type' in block && (block.type === 'variable' || isOwnResource(block))) continue;
    const isOwn = ({ start, end }: Expression): boolean =>
      own !== undefined && file === site.file && own.start <= start && end <= own.end;
    const other = readersIn(block).find((reader) => !isOwn(reader.expression) && reads(reader, path, block));
    if (!other) continue;
    if (!('type' in block) || block.type !== 'output')
      return `${path.slice(0, 2).join('.')} is also read at ${locationOf(file, other.expression)}`;
    const outside = scope.call && readerOfOutput(scope.call, block);
    if (outside) return outside;
  }
  return undefined;
}

function readerOfOutput({ blocks: [{ block, file }], scope, key }: Instance, output: Block): string | undefined {
  const instance = key === undefined ? [] : [key];
  return otherReader({ file, scope }, ['module', ...block.labels, ...instance, ...output.labels]);
}

/** A block that goes through a map reads only the fields that it takes from `each.value`. */
function reads(reader: Reader, path: readonly string[], block: Body): boolean {
  if (!startsWith(path, reader.path) && !startsWith(reader.path, path)) return false;
  const field = path.slice(reader.path.length + 1);
  if (reader.expression !== attributeOf(block, 'for_each') || field.length === 0) return true;
  return readersIn(block).some((each) => each !== reader && reads(each, ['each', 'value', ...field], block));
}
