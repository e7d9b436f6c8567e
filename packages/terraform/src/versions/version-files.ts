import { withoutBom } from '#core/files';
import { escapeRegExp } from '#core/globs';
import type { Tool } from '../run/tool.ts';

export type Program = Tool | 'terragrunt';

/** How a version manager's file is read. */
interface Format {
  holdsOneVersion?: true;
  /** The version that the text pins for a program, as written. */
  versionOf(text: string, program: Program): string | undefined;
  /** A line with its version taken out, if all that it says is the version of one of our programs. */
  withoutVersion(line: string): string;
}

const VERSION = String.raw`v?\d+(?:\.\d+)*(?:-[\w.]+)?`;
const NAMES = { terraform: 'terraform', tofu: '(?:open)?tofu', terragrunt: 'terragrunt' };

/** A file that holds one program's version and nothing else. */
function only(own: Program): Format {
  const versionAlone = new RegExp(`^(?:${VERSION}|latest|latest-allowed|min-required)$`);
  return {
    holdsOneVersion: true,
    versionOf: (text, program) => (program === own ? /^\s*([^#\s].*)/m.exec(text)?.[1]?.trim() : undefined),
    withoutVersion: (line) => line.replace(versionAlone, ''),
  };
}

/** A file that lists many programs. `find` captures the version of one, and `plain` follows its name on a plain line. */
function listing(find: (name: string) => string, plain: string): Format {
  const plainLine = new RegExp(`^(${Object.values(NAMES).join('|')})${plain}$`);
  return {
    versionOf: (text, program) => new RegExp(find(NAMES[program]), 'm').exec(text)?.[1],
    // A plan proves nothing about the other tools there.
    withoutVersion: (line) => line.replace(plainLine, '$1 (version)'),
  };
}

const asdf = listing((name) => String.raw`^[ \t]*${name}[ \t]+([^\s#]+)`, ` ${VERSION}`);
const mise = listing(
  (name) =>
    String.raw`^[ \t]*(?:tools\.|\[tools\.)?["']?(?:[\w-]+:(?:[\w-]+/)?)?${name}["']?(?:\]\s*version)?[ \t]*=[ \t]*` +
    String.raw`(?:\[\s*)?(?:\{.*?\bversion[ \t]*=[ \t]*)?["']([^"']+)`,
  ` ?= ?["']${VERSION}["']`,
);

/** Every file that pins a program's version, by its path from the directory that it is for. There, the first wins. */
export const VERSION_FILES = new Map([
  ['.terraform-version', only('terraform')],
  ['.opentofu-version', only('tofu')],
  ['.terragrunt-version', only('terragrunt')],
  ['.tfswitchrc', only('terraform')],
  ['.tgswitchrc', only('terragrunt')],
  ['mise.toml', mise],
  ['.mise.toml', mise],
  ['.config/mise.toml', mise],
  ['.config/mise/config.toml', mise],
  ['.mise/config.toml', mise],
  ['.tool-versions', asdf],
]);

/** Matches the path of any of them, and captures its name in `VERSION_FILES`. */
export const VERSION_FILE = new RegExp(`(?:^|/)(${[...VERSION_FILES.keys()].map(escapeRegExp).join('|')})$`);

/** The first line of a version file at which more changes than the version of Terraform, OpenTofu or Terragrunt. */
export function lineBeyondToolVersions(file: string, before: string, after: string): number | undefined {
  const format = VERSION_FILES.get(VERSION_FILE.exec(file)?.[1] ?? '');
  // In a string of several lines, which mise may run, what looks like a comment is none.
  const comment = /"""|'''/.test(after) ? '' : /^\s*#.*|\s#[^"']*$/s;
  const linesOf = (text: string): { line: number; text: string }[] =>
    withoutBom(text)
      .split('\n')
      .map((raw) => raw.replace(comment, '').trim().replace(/\s+/g, ' '))
      .map((text, index) => ({ line: index + 1, text: format?.withoutVersion(text) ?? text }))
      .filter(({ text }) => text !== '');
  const [old, now] = [linesOf(before), linesOf(after)];
  const differing = now.find(({ text }, index) => text !== old[index]?.text);
  return differing?.line ?? (old.length > now.length ? (now.at(-1)?.line ?? 1) : undefined);
}
