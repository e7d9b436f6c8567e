import type { Location } from '#core/errors';
import { evaluate, evaluateAttribute, isKnown, itemsOf, stringsOf, UNKNOWN } from '../hcl/evaluate.ts';
import {
  attributeNamed,
  attributesIn,
  blocksNamed,
  lineOf,
  plainString,
  valueOf,
  type OutlineAttribute,
} from '../hcl/outline.ts';
import { withDescendants, type Expression } from '../hcl/syntax.ts';
import { isUnitFile } from '../modules/file-names.ts';
import { FILE_FUNCTION, pathUsesIn } from '../modules/path-uses.ts';
import { absolute, addReads, hintedReads, locate, unreadableValue, type Reads } from '../modules/reads.ts';
import type { TerragruntFiles } from './files.ts';
import { ConfigScope, type Position } from './scope.ts';

const READING_FUNCTION = new RegExp(
  `${FILE_FUNCTION.source}|^(?:read_terragrunt_config|read_tfvars_file|sops_decrypt_file|mark_as_read)$`,
);
const MAY_HINT = /"\.\.?\/|(?:\)|local\.[\w.-]+)\}\//;
const MAY_READ = /(?:file|read)\w*\s*(?:\(|\/\*)|find_in_parent_folders|-var-file/;
const VAR_FILE_LISTS = ['required_var_files', 'optional_var_files', 'arguments'];

/** Follows one unit's includes and the files that they read. */
export class UnitReader {
  readonly found: Reads = { reads: [], unresolved: [] };
  /** Every file that is included, here or by a file that is read. */
  readonly included: string[] = [];
  /** Where the unit's settings come from a file that cannot be found or read. */
  readonly unknownIncludes: Required<Location>[] = [];
  readonly #files: TerragruntFiles;
  readonly #visited = new Set<string>();

  constructor(files: TerragruntFiles) {
    this.#files = files;
  }

  /** The file's scope and then those of its includes, in the order in which their settings win. */
  async visit(file: string, position: Position): Promise<ConfigScope[]> {
    const visit = `${position.directory}\n${file}`;
    if (this.#visited.has(visit)) return [];
    this.#visited.add(visit);
    const outline = await this.#files.outline(file);
    if (!outline) return [];
    if ('message' in outline) {
      this.found.unresolved.push(outline);
      if (position.readBy.length === 0) this.unknownIncludes.push({ file: outline.file, line: outline.line });
      return [];
    }
    const scope = new ConfigScope(this.#files, file, outline, position);
    const scopes = [scope, ...(await this.#visitIncludes(scope))];
    for (const attribute of attributesIn(outline)) {
      if (MAY_READ.test(attribute.source)) await this.#visitCalls(attribute, scope);
      if (MAY_HINT.test(attribute.source)) await this.#visitHints(attribute, scope);
      if (VAR_FILE_LISTS.includes(attribute.name)) await this.#visitVarFiles(attribute, scope);
    }
    return scopes;
  }

  async #visitIncludes(scope: ConfigScope): Promise<ConfigScope[]> {
    const scopes: ConfigScope[] = [];
    const { directory, readBy } = scope.position;
    const isOwn = readBy.length === 0;
    for (const block of blocksNamed(scope.outline, 'include')) {
      const attribute = attributeNamed(block, 'path');
      const values = attribute ? stringsOf(await evaluateAttribute(attribute, scope)) : [];
      // One that the unit's settings come from is reported as an unknown call instead.
      const into = isOwn ? { reads: this.found.reads, unresolved: [] } : this.found;
      const site = { what: 'include', file: scope.file, line: block.line, from: directory, fallback: directory };
      addReads(into, this.#files.index, values, site);
      const strategy = attributeNamed(block, 'merge_strategy');
      const isMerged = !strategy || plainString(strategy) !== 'no_merge';
      for (const value of values) {
        const { path } = isKnown(value) ? locate(this.#files.index, value, directory) : {};
        const isMissing = path === undefined || !this.#files.index.realFile(path);
        if (isMissing && isOwn) this.unknownIncludes.push({ file: scope.file, line: block.line });
        if (path === undefined || path === scope.file) continue;
        this.included.push(path);
        const inner = await this.visit(path, scope.position);
        if (inner[0]) scope.includes.set(block.labels[0] ?? '', inner[0]);
        if (isMerged) scopes.unshift(...inner);
      }
    }
    return scopes;
  }

  async #visitCalls(attribute: OutlineAttribute, scope: ConfigScope): Promise<void> {
    const value = await valueOf(attribute);
    if (!value) return void this.found.unresolved.push(unreadableValue({ file: scope.file, line: attribute.line }));
    const strings = async (part: Expression): Promise<string[]> => stringsOf(await evaluate(part, scope));

    for (const part of withDescendants(value)) {
      if (part.kind !== 'call' || part.name !== 'find_in_parent_folders') continue;
      this.add((await strings(part)).filter(isKnown), `${part.name}()`, lineOf(attribute, part), scope, []);
    }
    for (const { what, at, path, glob, hint } of pathUsesIn(value, attribute.name, READING_FUNCTION)) {
      if (hint) continue;
      const [paths, line] = [await strings(path), lineOf(attribute, at)];
      for (const pattern of glob ? await strings(glob) : [undefined]) {
        this.add(paths, what, line, scope, scope.startingPoints(), pattern);
      }
      if (what === 'read_terragrunt_config()') await this.#visitConfigs(paths, what, line, scope);
    }
  }

  async #visitConfigs(paths: string[], what: string, line: number, scope: ConfigScope): Promise<void> {
    for (const file of paths.flatMap((path) => scope.configsAt(path))) {
      // The path may have named only its directory.
      if (isUnitFile(file)) this.add([absolute(file)], what, line, scope);
      const position = scope.positionOf(file);
      if (position) await this.visit(file, position);
    }
  }

  /** Paths that the module is given to read. A folder in `locals` is more likely the base of sources. */
  async #visitHints(attribute: OutlineAttribute, scope: ConfigScope): Promise<void> {
    const isLocal = blocksNamed(scope.outline, 'locals').some(({ attributes }) => attributes.includes(attribute));
    const value = isLocal || attribute.name === 'inputs' ? await valueOf(attribute) : undefined;
    const { index } = this.#files;
    const { unit } = scope.position;
    for (const { what, at, path, hint } of value ? pathUsesIn(value, attribute.name, READING_FUNCTION) : []) {
      if (!hint) continue;
      const site = { what, file: scope.file, line: lineOf(attribute, at), from: unit, fallback: unit };
      const reads = hintedReads(index, stringsOf(await evaluate(path, scope)), site);
      this.found.reads.push(...reads.filter((read) => !isLocal || !index.isDirectory(read.path ?? '.')));
    }
  }

  async #visitVarFiles(attribute: OutlineAttribute, scope: ConfigScope): Promise<void> {
    const items = stringsOf(await itemsOf(await evaluateAttribute(attribute, scope)));
    const fromArgument = (item: string, index: number): string | never[] =>
      /^-var-file=(.+)/.exec(item)?.[1] ?? (items[index - 1] === '-var-file' ? item : []);
    const paths = attribute.name === 'arguments' ? items.flatMap(fromArgument) : items;
    this.add(paths, attribute.name, attribute.line, scope, [scope.position.directory]);
  }

  add(values: string[], what: string, line: number, scope: ConfigScope, starts = ['.'], pattern?: string): void {
    const { file, position } = scope;
    for (const value of values) {
      const isRelative = !value.startsWith('/') && !value.startsWith(UNKNOWN);
      for (const from of isRelative ? starts : ['.']) {
        addReads(
          this.found,
          this.#files.index,
          [value],
          { what, file, line, from, fallback: position.directory },
          pattern,
        );
      }
    }
  }
}
