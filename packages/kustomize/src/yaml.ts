import {
  boolCoreTag,
  FAILSAFE_SCHEMA,
  floatCoreTag,
  intCoreTag,
  loadAll,
  mergeTag,
  nullCoreTag,
  YAMLException,
  type LoadOptions,
} from 'js-yaml';
import { UserError } from '#core/errors';
import { checkNesting, MAX_NESTING } from '#core/limits';

export type Mapping = Record<string, unknown>;

export function isMapping(value: unknown): value is Mapping {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function isList(value: unknown): value is unknown[] {
  return Array.isArray(value);
}

// Plain scalars stay as typed, so that a revision of 1.10 is not 1.1.
const ONLY_WHEN_TAGGED = [boolCoreTag, intCoreTag, floatCoreTag].map((tag) => ({ ...tag, implicit: false }));
const AS_TYPED = FAILSAFE_SCHEMA.withTags(nullCoreTag, mergeTag, ONLY_WHEN_TAGGED);

/** The documents of a file. The message of a fault quotes nothing from it, since it may hold a Secret. */
export function parseDocuments(text: string, file: string, options: LoadOptions = { schema: AS_TYPED }): unknown[] {
  if (text.includes('\0')) throw new UserError('The file is not UTF-8 text. Save it as UTF-8.', { file });
  try {
    return loadAll(text, { maxDepth: MAX_NESTING, ...options });
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    const line = error.mark && error.mark.line + 1;
    if (error.reason.includes('maxDepth')) checkNesting(Infinity, file, line);
    throw new UserError(`Not valid YAML: ${error.reason.replace(/:? *["!].*|: .*/s, '')}.`, { file, line });
  }
}
