import path from 'node:path';
import { withoutBom } from '#core/files';

const VERSION = String.raw`v?\d+(?:\.\d+)*(?:-[\w.]+)?`;
const TOOL = '(?:terraform|(?:open)?tofu|terragrunt)';

const VERSION_ALONE = new RegExp(`^(?:${VERSION}|latest|latest-allowed|min-required)$`);
// A line of .tool-versions or of mise.toml. A plan proves nothing about the other tools there.
const TOOL_AND_VERSION = new RegExp(String.raw`^(${TOOL})(?: ${VERSION}| ?= ?["']${VERSION}["'])$`);

/** The first line of a version manager's file at which more changes than the version of Terraform or its kin. */
export function lineBeyondToolVersions(file: string, before: string, after: string): number | undefined {
  const holdsOneVersion = /(-version|switchrc)$/.test(path.posix.basename(file));
  // In a string of several lines, which mise may run, what looks like a comment is none.
  const comment = /"""|'''/.test(after) ? '' : /^\s*#.*|\s#[^"']*$/s;
  const linesOf = (text: string): { line: number; text: string }[] =>
    withoutBom(text)
      .split('\n')
      .map((raw, index) => ({ line: index + 1, text: raw.replace(comment, '').trim().replace(/\s+/g, ' ') }))
      .filter(({ text }) => text !== '' && !(holdsOneVersion && VERSION_ALONE.test(text)))
      .map(({ line, text }) => ({ line, text: text.replace(TOOL_AND_VERSION, '$1 (version)') }));

  const [old, now] = [linesOf(before), linesOf(after)];
  const differing = now.find(({ text }, index) => text !== old[index]?.text);
  return differing?.line ?? (old.length > now.length ? (now.at(-1)?.line ?? 1) : undefined);
}
