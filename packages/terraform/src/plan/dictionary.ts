import * as v from 'valibot';
import { isObject } from '#core/collections';

/** For names that users choose. `v.record` would silently drop an output called `prototype` or `constructor`. */
export function dictionary<Value>(
  value: v.GenericSchema<unknown, Value>,
): v.GenericSchema<unknown, Record<string, Value>> {
  return v.pipe(
    v.custom<Record<string, unknown>>(isObject),
    v.transform((object) => Object.entries(object)),
    v.array(v.tuple([v.string(), value])),
    v.transform((entries) => Object.fromEntries(entries)),
  );
}
