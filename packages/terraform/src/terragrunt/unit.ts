import type { Tree } from '#core/tree';
import { evaluateAttribute, isKnown, stringsOf, UNKNOWN } from '../hcl/evaluate.ts';
import { attributeNamed, blocksNamed, type OutlineAttribute } from '../hcl/outline.ts';
import type { FileIndex } from '../modules/file-index.ts';
import { locate, mentionsCheckout, type Reads } from '../modules/reads.ts';
import { terragruntFiles, unitFileIn } from './files.ts';
import type { ConfigScope } from './scope.ts';
import { UnitReader } from './unit-reader.ts';

export type UnitSource =
  | { kind: 'local'; directory: string; links: string[] }
  /** `address` is absent when part of it, such as the `?ref=`, is computed. */
  | { kind: 'remote'; address?: string }
  | { kind: 'unknown' };

export interface Unit extends Reads {
  directory: string;
  /** What `terraform.source` may be: several for a condition, and none when the unit runs its own files. */
  sources: UnitSource[];
  /** The files that it includes. */
  includes: string[];
}

/** A file that a `generate` block writes beside the module's own. `path` and `contents` are absent when computed. */
export interface GeneratedFile {
  name: string;
  path?: string;
  contents?: string;
  file: string;
  line: number;
}

/** Reads a unit's HCL and that of its includes. Nothing is executed. */
export async function readUnit(tree: Tree, directory: string): Promise<Unit> {
  const { reader, scopes, index } = await openUnit(tree, directory);
  const unit: Unit = { directory, sources: [], includes: reader.included, ...reader.found };
  const [written] = scopes.flatMap((scope) =>
    blocksNamed(scope.outline, 'terraform').flatMap((block) => {
      const attribute = attributeNamed(block, 'source');
      return attribute ? { attribute, scope } : [];
    }),
  );
  if (scopes.length === 0) unit.sources.push({ kind: 'unknown' });
  if (!written) return unit;

  const { attribute, scope } = written;
  for (const value of stringsOf(await evaluateAttribute(attribute, scope))) {
    const source = classify(value, directory, index);
    unit.sources.push(source);
    if (source.kind === 'unknown') reader.add([value], 'source', attribute.line, scope, [directory]);
  }
  return unit;
}

/** The unit's `generate` blocks. Its own hide those of the same name in its includes. */
export async function generatedFiles(tree: Tree, directory: string): Promise<GeneratedFile[]> {
  const generated = new Map<string, GeneratedFile>();
  for (const scope of (await openUnit(tree, directory)).scopes) {
    for (const block of blocksNamed(scope.outline, 'generate')) {
      const [name = ''] = block.labels;
      if (generated.has(name)) continue;
      const path = await constantOf(attributeNamed(block, 'path'), scope);
      const contents = await constantOf(attributeNamed(block, 'contents'), scope);
      generated.set(name, { name, path, contents, file: scope.file, line: block.line });
    }
  }
  return [...generated.values()];
}

async function openUnit(
  tree: Tree,
  directory: string,
): Promise<{ reader: UnitReader; scopes: ConfigScope[]; index: FileIndex }> {
  const files = await terragruntFiles(tree);
  const reader = new UnitReader(files);
  const file = unitFileIn(files.index, directory);
  const scopes = file ? await reader.visit(file, { unit: directory, directory, readBy: [] }) : [];
  return { reader, scopes, index: files.index };
}

async function constantOf(attribute: OutlineAttribute | undefined, scope: ConfigScope): Promise<string | undefined> {
  const [value, ...others] = attribute ? stringsOf(await evaluateAttribute(attribute, scope)) : [];
  return value !== undefined && others.length === 0 && isKnown(value) && !mentionsCheckout(value) ? value : undefined;
}

/** Unlike Terraform, Terragrunt takes anything that is no address for a path. */
function classify(value: string, directory: string, index: FileIndex): UnitSource {
  const [start = ''] = value.split(UNKNOWN);
  if (/^(\w+::|[\w+]+:\/\/|[\w.-]+@[\w.-]+:|[\w-]+(\.[\w-]+)+\/)/.test(start)) {
    return { kind: 'remote', address: isKnown(value) ? value : undefined };
  }
  const { path, links } = isKnown(value) ? locate(index, value.replace(/\?.*/, ''), directory) : { links: [] };
  return path === undefined ? { kind: 'unknown' } : { kind: 'local', directory: path, links };
}
