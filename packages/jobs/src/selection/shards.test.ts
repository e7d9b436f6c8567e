import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { formatShardName, parseShardName } from './shard-name.ts';
import { allot, split } from './shards.ts';

const states = (count: number) => Array.from({ length: count }, (_, index) => ({ id: `live/s${index}` }));

describe('shards', () => {
  test('hold every state once, differ by one at most, and ignore the order given', () => {
    const property = fc.property(fc.integer({ min: 1, max: 200 }), fc.integer({ min: 1, max: 40 }), (size, count) => {
      const shards = split(states(size), count);
      const sizes = shards.map(({ length }) => length);
      expect(
        shards
          .flat()
          .map(({ id }) => id)
          .sort(),
      ).toEqual(
        states(size)
          .map(({ id }) => id)
          .sort(),
      );
      expect(Math.max(...sizes) - Math.min(...sizes)).toBeLessThanOrEqual(1);
      expect(split(states(size).reverse(), count)).toEqual(shards);
    });
    fc.assert(property, { seed: 1, numRuns: 40 });
  });

  test('a new state moves under 1% of 2,000', () => {
    const places = (count: number) =>
      new Map(split(states(count), 20).flatMap((shard, index) => shard.map(({ id }) => [id, index])));
    for (const count of [1999, 2000, 2010]) {
      const after = places(count + 1);
      expect([...places(count)].filter(([id, shard]) => after.get(id) !== shard).length).toBeLessThan(20);
    }
  });

  test.each([
    [[90, 10], 10, [9, 1]],
    [[5, 5, 5], 2, [1, 1, 1]],
    [[2, 1], 256, [2, 1]],
    [[], 4, []],
  ])('groups of %j with %i wanted get %j', (sizes, wanted, expected) => {
    expect(allot(sizes, wanted)).toEqual(expected);
  });

  test('more groups than GitHub has jobs are refused', () => {
    expect(() => allot(Array(257).fill(1), 8)).toThrow('at most 256');
  });

  test('a name carries its query, in characters that an artifact may have', () => {
    const query = { all: false, base: 'ab12', head: 'cd34', paths: ['a b/**', '!é:*'] };
    const shard = { number: 2, of: 12, group: '0f', tool: 'tofu', query } as const;
    expect(formatShardName(shard)).toMatch(/^[\w.-]+$/);
    expect(parseShardName(formatShardName(shard))).toEqual(shard);
  });

  test.each(['3', '0-of-2.all.v1', '3-of-2.all.v1', '1-of-2.all.v2', '1-of-2.all.p-zzzz.v1'])(
    '%s is no name',
    (name) => {
      expect(() => parseShardName(name)).toThrow('Input "shard" must be');
    },
  );
});
