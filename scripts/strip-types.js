import { stripTypeScriptTypes } from 'node:module';

/** Jest's transformer. It blanks the types as Node does for a source file, so every position stays where it was. */
export default { process: (source) => ({ code: stripTypeScriptTypes(source) }) };
