import { insertAt } from '#core/edits';
import { attributeOf, entryOf, withDescendants, type Expression } from '../hcl/syntax.ts';
import { leavesOf, UNKNOWN } from '../plan/differences.ts';
import type { CodeEdit } from './code.ts';
import { computed, givesText } from './computed.ts';
import { editConcat, editMerge } from './edit-calls.ts';
import { editList, editObject, editPlace, emptyFor, isAboutItems } from './edit-collections.ts';
import { follow, knownValue, within } from './follow.ts';
import { keysOf, type Instruction } from './operations.ts';
import { checkOwn, locationOf, syntaxOf, type Site } from './places.ts';
import { attempt, BY_HAND, Refusal, SENSITIVE_VALUE, SharedRefusal } from './refusal.ts';
import { rewrittenHeredoc } from './text/heredoc.ts';
import { addMember, addToBody, replaced } from './text/members.ts';
import { render, renderEntry } from './text/render.ts';
import type { Source } from './variables.ts';

/** Edits the literal that feeds an expression. Where that is not its own, it amends the expression if it can. */
export function editValue(site: Source, instruction: Instruction): CodeEdit {
  if (site.givenBy) return { ...giveDefault(site, site.givenBy), isPreparation: true };
  const edit = attempt(() => editLiteral(site, instruction));
  if (!(edit instanceof Refusal)) return edit;
  const amendment = edit.message === SENSITIVE_VALUE ? undefined : amended(site, instruction, edit);
  if (!amendment) throw edit;
  return amendment;
}

function editLiteral(site: Site, instruction: Instruction): CodeEdit {
  const { expression } = site;
  const { path, operation } = instruction;
  const isCall = (name: string): boolean => expression.kind === 'call' && expression.name === name;
  const replaces = path.length === 0 && operation.kind === 'set';
  const hop = replaces && isCall('jsonencode') ? undefined : follow(site, keysOf(instruction));
  if (hop) {
    const isPicked = instruction.isPicked === true || (path.length === 0 && hop.keys.length > 0);
    return editValue(hop.site, { operation, path: [...hop.keys, ...path], isPicked });
  }
  if (replaces) return replace(site, operation.value);
  if (expression.kind === 'literal' && expression.value === null)
    return { ...replace(site, emptyFor(instruction)), isPreparation: true };
  const document = documentIn(site);
  if (document) return editLiteral(document, instruction);
  if (expression.kind === 'call' && isCall('merge') && !isAboutItems(instruction))
    return editMerge(site, expression.args, instruction, editLiteral);
  if (expression.kind === 'call' && isCall('concat'))
    return editConcat(site, expression.args, instruction, editLiteral);
  return (isAboutItems(instruction) ? editList : editObject)(site, instruction, editValue);
}

export function isConstant(expression: Expression): boolean {
  const isPlain = (part: Expression): boolean => {
    if (part.kind === 'call') return part.name === 'jsonencode';
    // A negative number is an operator with one operand.
    return part.kind === 'other' ? part.children.length === 1 : ['literal', 'list', 'object'].includes(part.kind);
  };
  return [...withDescendants(expression)].every(isPlain);
}

function replace(site: Site, value: unknown): CodeEdit {
  const { expression, file } = site;
  if (!isConstant(expression)) throw computed(site);
  const old = expression.kind === 'literal' ? expression.value : undefined;
  // Terraform converts both ways, and the code keeps its habit.
  const written = typeof old === 'string' && typeof value === 'number' ? String(value) : value;
  if (written === old) return { file, edits: [] };
  if (file.body.comments.some(({ start }) => expression.start < start && start < expression.end))
    throw new Refusal(`its edit would lose the comments in the value at ${locationOf(file, expression)}. ${BY_HAND}`);
  const inHeredoc = typeof written === 'string' ? rewrittenHeredoc(file.text, expression, written) : undefined;
  return editPlace(site, [inHeredoc ?? replaced(file.text, expression, render(written, syntaxOf(site)))]);
}

/** The JSON in a heredoc, which reads as HCL too. */
function documentIn(site: Site): Site | undefined {
  const { file, expression, scope } = site;
  const [, opening, source] =
    /^(<<.*\r?\n\s*)([{[][^]*[}\]])\s*\n.*$/.exec(file.text.slice(expression.start, expression.end)) ?? [];
  if (opening === undefined || source === undefined) return undefined;
  const end = expression.start + opening.length + source.length;
  return {
    ...within(site, scope.code.parser.readValue({ source, end, line: expression.line + 1 })),
    isInHeredoc: true,
  };
}

/** Gives a variable its default in so many words, where the value can then be edited. */
function giveDefault(site: Site, { body, name, ...place }: NonNullable<Source['givenBy']>): CodeEdit {
  const { file, scope } = place;
  const [value, syntax] = [knownValue(site), syntaxOf(place)];
  if (leavesOf(value).includes(UNKNOWN)) throw computed(site);
  if (file.path === scope.code.unit) {
    const expression = attributeOf(body, 'inputs');
    if (!expression) return editPlace(place, [addToBody(file.text, body, 'inputs = {}')]);
    return editLiteral({ ...place, expression }, { path: [name], operation: { kind: 'set', value, isNew: true } });
  }
  if (syntax !== 'json') return editPlace(place, [addToBody(file.text, body, renderEntry(name, value, syntax))]);
  const entries = body.attributes.map((each) => ({ key: { ...each, kind: 'invalid' as const }, value: each.value }));
  const object = {
    kind: 'object' as const,
    entries,
    line: 1,
    start: file.text.indexOf('{'),
    end: file.text.lastIndexOf('}') + 1,
  };
  const write = (inline: boolean): string => renderEntry(name, value, syntax, inline);
  return editPlace(place, addMember(file.text, object, { position: entries.length, isJson: true }, write));
}

/** `merge(local.tags, { Owner = "a" })` for a map that is shared or computed, and `concat` for such a list. */
function amended(site: Site, { path, operation, isPicked }: Instruction, refusal: Refusal): CodeEdit | undefined {
  const { expression, file } = site;
  const isOwn = !(attempt(() => checkOwn(site)) instanceof Refusal);
  if (!isOwn || syntaxOf(site) !== 'hcl' || isConstant(expression) || 'entries' in expression) return undefined;
  if (givesText(expression)) return undefined;
  const call = expression.kind === 'call' ? expression : undefined;
  const withArgument = (name: string, value: unknown): CodeEdit => {
    const argument = `, ${render(value, 'hcl', true)}`;
    const last =
      call?.name === name && /^[\s,]*\)$/.test(file.text.slice(call.args.at(-1)?.end, call.end)) && call.args.at(-1);
    if (last) return { file, edits: [insertAt(last.end, argument)] };
    return { file, edits: [insertAt(expression.start, `${name}(`), insertAt(expression.end, `${argument})`)] };
  };
  const [key, ...deeper] = path;
  if (operation.kind === 'add' && key === undefined) return withArgument('concat', [operation.item]);
  if (operation.kind !== 'set' || typeof key !== 'string' || deeper.length > 0 || isPicked) return undefined;
  if (call?.args.some((argument) => entryOf(argument, key))) return undefined;
  return operation.isNew || refusal instanceof SharedRefusal
    ? withArgument('merge', { [key]: operation.value })
    : undefined;
}
