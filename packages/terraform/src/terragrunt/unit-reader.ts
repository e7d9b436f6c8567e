import { evaluate, evaluateAttribute, isKnown, itemsOf, stringsOf, UNKNOWN } from '../hcl/evaluate.ts';
import { attributeNamed, attributesIn, blocksNamed, lineOf, valueOf, type OutlineAttribute } from '../hcl/outline.ts';
import { withDescendants, type Expression } from '../hcl/syntax.ts';
import { FILE_FUNCTION } from '../modules/file-facts.ts';
import { addReads, locate, unreadableValue, type Reads } from '../modules/reads.ts';
import type { TerragruntFiles } from './files.ts';
import { ConfigScope, type Position } from './scope.ts';

const READING_FUNCTION = /^(read_terragrunt_config|read_tfvars_file|sops_decrypt_file|mark_as_read)$/;
const MAY_READ = /(?:file|read)\w*\s*(?:\(|\/\*)|find_in_parent_folders|-var-file/;
const VAR_FILE_LISTS = ['required_var_files', 'optional_var_files', 'arguments'];

/** Follows one unit's includes and the files that they read. */
export class UnitReader {
  readonly found: Reads = { reads: [], unresolved: [] };
  /** Every file that is included, here or by a file that is read. */
  readonly included: string[] = [];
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
      return [];
    }
    const scope = new ConfigScope(this.#files, file, outline, position);
    const scopes = [scope, ...(await this.#visitIncludes(scope))];
    for (const attribute of attributesIn(outline)) {
      if (MAY_READ.test(attribute.source)) await this.#visitCalls(attribute, scope);
      if (VAR_FILE_LISTS.includes(attribute.name)) await this.#visitVarFiles(attribute, scope);
    }
    return scopes;
  }

  async #visitIncludes(scope: ConfigScope): Promise<ConfigScope[]> {
    const scopes: ConfigScope[] = [];
    for (const block of blocksNamed(scope.outline, 'include')) {
      const attribute = attributeNamed(block, 'path');
      const values = attribute ? stringsOf(await evaluateAttribute(attribute, scope)) : [];
      this.add(values, 'include', block.line, scope, [scope.position.directory]);
      for (const value of values.filter(isKnown)) {
        const { path } = locate(this.#files.index, value, scope.position.directory);
        if (path === undefined || path === scope.file) continue;
        this.included.push(path);
        const inner = await this.visit(path, scope.position);
        if (inner[0]) scope.includes.set(block.labels[0] ?? '', inner[0]);
        scopes.unshift(...inner);
      }
    }
    return scopes;
  }

  async #visitCalls(attribute: OutlineAttribute, scope: ConfigScope): Promise<void> {
    const value = await valueOf(attribute);
    if (!value) return void this.found.unresolved.push(unreadableValue({ file: scope.file, line: attribute.line }));
    const strings = async (part: Expression): Promise<string[]> => stringsOf(await evaluate(part, scope));

    for (const part of withDescendants(value)) {
      if (part.kind !== 'call') continue;
      const [path, glob] = part.args;
      const [what, line] = [`${part.name}()`, lineOf(attribute, part)];
      if (part.name === 'find_in_parent_folders') {
        const isFile = (found: string): boolean =>
          isKnown(found) && !!this.#files.index.realFile(locate(this.#files.index, found, '.').path ?? '');
        this.add((await strings(part)).filter(isFile), what, line, scope);
      }
      if (!path || !(FILE_FUNCTION.test(part.name) || READING_FUNCTION.test(part.name))) continue;
      const paths = await strings(path);
      for (const pattern of glob && part.name === 'fileset' ? await strings(glob) : [undefined]) {
        this.add(paths, what, line, scope, scope.startingPoints(), pattern);
      }
      if (part.name === 'read_terragrunt_config') await this.#visitConfigs(paths, scope);
    }
  }

  async #visitConfigs(paths: string[], scope: ConfigScope): Promise<void> {
    for (const file of paths.flatMap((path) => scope.configsAt(path))) {
      const position = scope.positionOf(file);
      if (position) await this.visit(file, position);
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
