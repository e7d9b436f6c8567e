import path from 'node:path';
import { applyEdits } from '#core/edits';
import { unless, UserError } from '#core/errors';
import { writeAtomically } from '#core/files';
import { nameOf, parentOf } from '#core/paths';
import { folderTree } from '#core/tree';
import { isTerragruntFile } from '../files/kinds.ts';
import { parseHcl } from '../hcl/parser.ts';
import { attributeOf, blocksOf, HclSyntaxError, withDescendants, type Expression } from '../hcl/syntax.ts';
import { runTool } from '../run/commands.ts';
import { unattendedTerragrunt } from '../run/environment.ts';
import { copyError, scratchEnvironment, type ScratchContext } from '../run/scratch.ts';
import type { Tool } from '../run/tool.ts';

const MANIFEST = '.terragrunt-module-manifest';

/** A root module on disk. Its local modules are below `base` too. */
export interface RootOnDisk {
  base: string;
  directory: string;
}

/** Has Terragrunt fetch a unit's source and generate its files. `unit` is in `copy`, a copy of the repository. */
export async function assembleUnit(
  context: ScratchContext,
  copy: string,
  unit: string,
  tool: Tool,
): Promise<RootOnDisk> {
  const cwd = path.join(copy, unit);
  const env = {
    ...unattendedTerragrunt(scratchEnvironment(context), tool),
    TG_LOG_LEVEL: 'info',
    TG_LOG_FORMAT: 'bare',
  };
  // The one command that does both without reading the outputs of dependencies, which needs their backends.
  const args = ['hcl', 'validate', '--inputs', '--filter', './.'];
  const result = await runTool({ program: 'terragrunt', cwd, env, signal: context.signal }, args);
  // Variables may be set at plan time, and have no bearing on providers.
  if (result.exitCode !== 0 && !result.stderr.includes('required inputs are missing')) {
    throw copyError('terragrunt hcl validate --inputs', result, copy, unit);
  }

  const [, download] = /Downloading Terraform configurations from .* into (.+)/.exec(result.stderr) ?? [];
  const base = download && path.resolve(cwd, download.trim());
  // It leaves a manifest where it puts the unit's own files, and in their subfolders.
  const files = base ? [...(await folderTree(base).files()).keys()] : [];
  const [manifest] = files.filter((file) => nameOf(file) === MANIFEST).sort((a, b) => a.length - b.length);
  if (!base || !manifest)
    throw new UserError('Terragrunt left no working directory for the unit. Use Terragrunt 1.0 or later.');
  return { base, directory: parentOf(manifest) };
}

/**
 * A generated provider block often takes its endpoint from a dependency's outputs. Those cannot be read here, and do
 * not bear on which providers are required, so in the copy they become `null`, which is valid in and out of quotes.
 */
export async function blankDependencyOutputs(copy: string): Promise<void> {
  const tree = folderTree(copy);
  const files = [...(await tree.files()).keys()].filter(isTerragruntFile);
  for (const [file, text] of await tree.read(files)) {
    if (!text.includes('generate') || !text.includes('dependency.')) continue;
    // Terragrunt reports a broken file itself, if the unit reads it.
    const body = await unless(HclSyntaxError, parseHcl(text, file));
    const contents = (body ? blocksOf(body, 'generate') : []).map((block) => attributeOf(block, 'contents'));
    const parts = contents.flatMap((content) => (content?.kind === 'template' ? content.parts : []));
    const edits = parts.filter(readsDependency).map(({ start, end }) => ({ start, end, text: '"null"' }));
    if (edits.length > 0) writeAtomically(path.join(copy, file), applyEdits(text, edits));
  }
}

function readsDependency(part: Expression): boolean {
  // A `%{ if }` directive is no value, and may decide what is required.
  if (part.kind === 'other') return false;
  return [...withDescendants(part)].some((inner) => inner.kind === 'reference' && inner.path[0] === 'dependency');
}
