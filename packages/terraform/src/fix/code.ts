import { applyEdits, type TextEdit } from '#core/edits';
import type { HclParser } from '../hcl/parser.ts';
import { HclSyntaxError, type HclFile } from '../hcl/syntax.ts';
import { BY_HAND, Refusal } from './refusal.ts';
import { realigned } from './text/align.ts';

export interface CodeFile {
  /** From the repository's root, through symlinks. */
  path: string;
  text: string;
  body: HclFile;
  /** Why it is not edited. */
  locked?: string;
}

/** All that gives one state's resources their values. Files are named by their paths. */
export interface StateCode {
  parser: HclParser;
  files: ReadonlyMap<string, CodeFile>;
  /** Each module's files, overrides last, by the names of the calls that lead to it: `a.b`. The root's is empty. */
  modules: ReadonlyMap<string, readonly string[]>;
  /** The last one wins. */
  varFiles: readonly string[];
  /** A unit's `terragrunt.hcl`. */
  unit?: string;
  /** The variables that TF_VAR_ sets, which give way to var files. */
  inEnvironment: ReadonlySet<string>;
  /** Those that `-var` sets. */
  inOptions: ReadonlySet<string>;
}

export interface CodeEdit {
  file: CodeFile;
  edits: TextEdit[];
  /** It only makes room, as an empty map does for a key. The same change is then worked out again. */
  isPreparation?: boolean;
}

const MOST_PREPARATIONS = 20;

/** Makes one change. Each edit is parsed before the next is worked out, so edits never overlap. */
export function edited(start: StateCode, editOf: (code: StateCode) => CodeEdit): StateCode {
  let code = start;
  for (let round = 0; round < MOST_PREPARATIONS; round++) {
    const edit = editOf(code);
    code = { ...code, files: new Map(code.files).set(edit.file.path, applied(edit, code.parser)) };
    if (!edit.isPreparation) return code;
  }
  throw new Refusal(`it is nested too deeply. ${BY_HAND}`);
}

function applied({ file, edits }: CodeEdit, parser: HclParser): CodeFile {
  const withText = (text: string): CodeFile => ({ ...file, text, body: parser.parse(text, file.path) });
  if (edits.length === 0) return file;
  try {
    const draft = withText(applyEdits(file.text, edits));
    const spacing = file.path.endsWith('.json') ? [] : realigned(file, draft, edits);
    return spacing.length > 0 ? withText(applyEdits(draft.text, spacing)) : draft;
  } catch (error) {
    if (!(error instanceof HclSyntaxError)) throw error;
    throw new Refusal(`the layout of ${file.path} leaves no place for the edit. ${BY_HAND}`);
  }
}

export function filesOf(code: StateCode, paths: readonly string[] = []): CodeFile[] {
  return paths.flatMap((path) => code.files.get(path) ?? []);
}

/** The files whose text differs, as they are afterwards. */
export function changedFiles(before: StateCode, after: StateCode): CodeFile[] {
  return [...after.files.values()].filter(({ path, text }) => before.files.get(path)?.text !== text);
}
