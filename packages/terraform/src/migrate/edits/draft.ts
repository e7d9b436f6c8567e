import { applyEdits, insertAt, lineBreakOf, type TextEdit } from '#core/edits';
import { MAX_NESTING } from '#core/limits';
import { startsWith } from '../../fix/leaves.ts';
import { Refusal } from '../../fix/refusal.ts';
import { startOfLine } from '../../fix/text/lines.ts';
import { localDefinition, localPathOf } from '../../hcl/locals.ts';
import type { HclParser } from '../../hcl/parser.ts';
import {
  attributesIn,
  blocksOf,
  entryOf,
  HclSyntaxError,
  withDescendants,
  type Comment,
  type Expression,
} from '../../hcl/syntax.ts';
import type { ModuleFile } from '../../modules/load.ts';
import type { CallSite } from '../../modules/walk.ts';
import {
  addition,
  commentsAfter,
  keyText,
  literal,
  makeRoom,
  membersOf,
  memberText,
  removal,
  type Code,
  type Holder,
  type Member,
} from './members.ts';

/** An input's name, then keys. */
export type Path = readonly string[];

/** What an input or a key comes to, through any locals. */
export interface Value extends Omit<Holder, 'node'> {
  expression: Expression;
}

/** The files that have been edited, by their real paths. Several calls can share one. */
export type Drafts = Map<string, ModuleFile>;

/** A call while it is edited. Each edit is parsed before the next, so none overlap. What cannot be told or done throws a `Refusal`. */
export class CallDraft {
  readonly #site: CallSite;
  readonly #drafts: Drafts;
  readonly #parser: HclParser;

  constructor(site: CallSite, drafts: Drafts, parser: HclParser) {
    this.#site = site;
    this.#drafts = drafts;
    this.#parser = parser;
  }

  /** Undefined for what is left out. An override file's value wins. */
  find(path: Path): Member | undefined {
    const members = this.membersAt(path.slice(0, -1));
    const member = members.findLast(({ name }) => name === path.at(-1));
    if (!member && members.some(({ isComputed }) => isComputed))
      throw new Refusal(`${path.slice(0, -1).join('.')} has a computed key`);
    return member;
  }

  /** The inputs for an empty path, and otherwise the keys of an object. */
  membersAt(path: Path): Member[] {
    return this.#holdersAt(path).flatMap(membersOf);
  }

  valueAt(path: Path): Value | undefined {
    const member = this.find(path);
    return member && this.#followed({ ...member.holder, expression: member.value }, 0);
  }

  /** Also adds the objects on the way to it. */
  add(path: Path, code: Code): void {
    const [outer, name = ''] = [path.slice(0, -1), path.at(-1)];
    if (outer.length > 0 && !this.find(outer)) this.add(outer, literal({}));
    const text = memberText(this.#firstHolder(outer), name, code);
    for (const edit of [makeRoom, addition]) {
      const holder = this.#firstHolder(outer);
      this.apply(holder, edit(holder, text));
    }
  }

  rename(path: Path, name: string): void {
    for (let one = this.find(path); one; one = this.find(path))
      this.apply(one.holder, [{ start: one.start, end: one.keyEnd, text: keyText(name, one.holder.file) }]);
  }

  remove(path: Path): void {
    for (let one = this.find(path); one; one = this.find(path)) {
      const comments = commentsAfter(one).map(({ start, end }) => ({ start, end, text: '' }));
      this.apply(one.holder, comments[0] ? comments : removal(one));
    }
  }

  /** Writes the comments in and beside a member above it, unless they have a copy already. */
  liftComments(path: Path): void {
    const member = this.find(path);
    if (!member) return;
    const { text, body } = member.holder.file;
    const inside = body.comments.filter(({ start }) => member.start < start && start < member.end);
    const own = [...inside, ...commentsAfter(member)];
    const squeezed = (comment: Comment): string => comment.text.replace(/\s/g, '');
    const others = this.#files.flatMap((file) => file.body.comments).filter((one) => !own.includes(one));
    const lone = own.filter((one) => !others.some((other) => squeezed(other) === squeezed(one)));
    const lines = lone.map((one) => one.text.trimEnd() + lineBreakOf(text)).join('');
    this.apply(member.holder, lines ? [insertAt(startOfLine(text, member.start), lines)] : []);
  }

  apply({ file, locked }: Omit<Holder, 'node'>, edits: readonly TextEdit[]): void {
    if (locked) throw new Refusal(locked);
    if (edits.length === 0) return;
    const text = applyEdits(file.text, edits);
    try {
      this.#drafts.set(file.realPath, { ...file, text, body: this.#parser.parse(text, file.path) });
    } catch (error) {
      if (!(error instanceof HclSyntaxError)) throw error;
      throw new Refusal(`the layout of ${file.realPath} leaves no place for the edit`);
    }
  }

  /** Returns what undoes the edits that follow. */
  mark(): () => void {
    const before = new Map(this.#drafts);
    return () => {
      this.#drafts.clear();
      for (const [path, file] of before) this.#drafts.set(path, file);
    };
  }

  /** Of an input, or else of the call. */
  locationOf(input: string | undefined): { file: string; line: number } {
    const member = input === undefined ? undefined : this.find([input]);
    const { file, node } = member?.holder ?? this.#firstHolder([]);
    return { file: file.realPath, line: (member ?? node).line };
  }

  get #files(): ModuleFile[] {
    return this.#site.module.files.map((file) => {
      const { text, body } = this.#drafts.get(file.realPath) ?? file;
      return { ...file, text, body };
    });
  }

  #firstHolder(path: Path): Holder {
    const [holder] = this.#holdersAt(path);
    if (!holder) throw new Refusal(`${path.join('.')} is not an object`);
    return holder;
  }

  #holdersAt(path: Path): Holder[] {
    if (path.length === 0) {
      return this.#files.flatMap((file) =>
        blocksOf(file.body, 'module').flatMap((node) =>
          node.labels[0] === this.#site.call.name ? { file, node } : [],
        ),
      );
    }
    const value = this.valueAt(path);
    if (value?.expression.kind === 'object') return [{ ...value, node: value.expression }];
    if (!value || ['literal', 'list'].includes(value.expression.kind)) return [];
    throw new Refusal(`${path.join('.')} is computed`);
  }

  #followed(value: Value, depth: number): Value {
    const { expression } = value;
    // JSON has only this way to write a reference.
    const [only, ...more] = expression.kind === 'template' ? expression.parts : [expression];
    const path = only && more.length === 0 && depth < MAX_NESTING ? localPathOf(only) : undefined;
    const [name = '', ...keys] = path ?? [];
    const local = localDefinition(name, this.#files);
    const inner = keys.reduce(entryOf, local?.expression);
    if (!path || !local || !inner) return value;
    const locked = value.locked ?? this.#whyShared(path, local.file);
    return this.#followed({ expression: inner, file: local.file, locked }, depth + 1);
  }

  #whyShared(path: Path, file: ModuleFile): string | undefined {
    const name = `local.${path.join('.')}`;
    if (file.realPath !== file.path && file.realPath !== this.#site.call.file.realPath)
      return `${name} is in a symlinked file, which other modules may read`;
    const readers = this.#files
      .flatMap(({ body }) => attributesIn(body).flatMap(({ value }) => [...withDescendants(value)]))
      .map(localPathOf)
      .filter((read) => read && (startsWith(read, path) || startsWith(path, read)));
    return readers.length > 1 ? `${name} is also read elsewhere` : undefined;
  }
}
