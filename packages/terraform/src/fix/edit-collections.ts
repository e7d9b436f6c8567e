import { insertAt, type TextEdit } from '#core/edits';
import type { Expression } from '../hcl/syntax.ts';
import { UNKNOWN } from '../plan/differences.ts';
import type { CodeEdit } from './code.ts';
import { computed } from './computed.ts';
import { knownValue, within } from './follow.ts';
import { nearest, standsFor } from './nearest.ts';
import type { Instruction } from './operations.ts';
import { checkOwn, syntaxOf, type Place, type Site } from './places.ts';
import { addMember, removeMember } from './text/members.ts';
import { isJson, render, renderEntry } from './text/render.ts';

/** Carries an instruction on into a part of an expression. */
export type Editor = (site: Site, instruction: Instruction) => CodeEdit;

export function editPlace(place: Place, edits: TextEdit[]): CodeEdit {
  checkOwn(place);
  return { file: place.file, edits };
}

export function isAboutItems({ path: [step], operation: { kind } }: Instruction): boolean {
  return step === undefined ? kind === 'add' || kind === 'drop' : typeof step !== 'string';
}

/** What to write where nothing is, so that the instruction can then be carried out. */
export function emptyFor(instruction: Instruction): unknown {
  const { path, operation } = instruction;
  if (path.length === 0 && operation.kind === 'set') return operation.value;
  return isAboutItems(instruction) ? [] : {};
}

export function editObject(site: Site, instruction: Instruction, edit: Editor): CodeEdit {
  const { expression: object, file } = site;
  const { path, operation } = instruction;
  const key = path[0] ?? (operation.kind === 'delete' ? operation.key : undefined);
  const inner = { ...instruction, path: path.slice(1) };
  const item = object.kind === 'list' && typeof key === 'string' ? object.items[Number(key)] : undefined;
  if (item && path.length > 0) return edit(within(site, item), inner);
  if (object.kind !== 'object' || typeof key !== 'string') throw computed(site);

  const syntax = syntaxOf(site);
  const keys = object.entries.map((entry) => knownValue(within(site, entry.key)));
  const position = keys.findLastIndex((each) => String(each) === key);
  const value = object.entries[position]?.value;
  if (value && path.length > 0) return edit(within(site, value), inner);
  if (value) return editPlace(site, removeMember(file.text, object, position, isJson(syntax)));
  if (keys.includes(UNKNOWN) && !(operation.kind === 'set' && operation.isNew)) throw computed(site);
  if (operation.kind === 'delete' || operation.kind === 'drop') return { file, edits: [] };
  const write = (inline: boolean): string => renderEntry(key, emptyFor(inner), syntax, inline);
  const edits = addMember(file.text, object, { position: keys.length, isJson: isJson(syntax) }, write);
  return { ...editPlace(site, edits), isPreparation: path.length > 1 || operation.kind !== 'set' };
}

export function editList(site: Site, instruction: Instruction, edit: Editor): CodeEdit {
  const { expression: list, file } = site;
  const { path, operation } = instruction;
  const [step, ...rest] = path;
  const inner = { ...instruction, path: rest };
  if (list.kind !== 'list') {
    if (!isOneItem(list)) throw computed(site);
    if (step) return edit(site, inner);
    return { ...editPlace(site, [insertAt(list.start, '['), insertAt(list.end, ']')]), isPreparation: true };
  }
  const syntax = syntaxOf(site);
  const valueOf = (item: Expression): unknown => knownValue(within(site, item));
  if (typeof step === 'object') return edit(within(site, nearest(list.items, valueOf, step.item, false)), inner);
  if (operation.kind === 'drop') {
    const position = list.items.indexOf(nearest(list.items, valueOf, operation.item, true));
    return editPlace(site, removeMember(file.text, list, position, isJson(syntax)));
  }
  if (operation.kind !== 'add') throw computed(site);
  const { item, preceding } = operation;
  const precedes = (each: Expression): boolean => preceding?.some((other) => standsFor(valueOf(each), other)) ?? true;
  const where = { position: list.items.findLastIndex(precedes) + 1, isJson: isJson(syntax) };
  return editPlace(
    site,
    addMember(file.text, list, where, (inline) => render(item, syntax, inline)),
  );
}

/** A policy may have an item where its list would be. */
function isOneItem(expression: Expression): boolean {
  if (expression.kind === 'reference') return /^(arn|id)$/.test(expression.path.at(-1) ?? '');
  return ['literal', 'template', 'object'].includes(expression.kind);
}
