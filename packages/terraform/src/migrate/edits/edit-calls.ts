import { groupBy } from '#core/collections';
import { applyEdits, type FileEdit, type TextEdit } from '#core/edits';
import type { Violation } from '#core/job';
import { attempt, Refusal } from '../../fix/refusal.ts';
import { HclParser } from '../../hcl/parser.ts';
import { attributeOf, type Expression } from '../../hcl/syntax.ts';
import type { ModuleFile } from '../../modules/load.ts';
import { inputId, placeOf, type Instance, type Kept } from '../migration.ts';
import type { RemoteCall } from '../recipes/calls.ts';
import type { Edit } from '../recipes/edit-schema.ts';
import type { Recipe } from '../recipes/recipe.ts';
import { applies, openTests, pathIn, type Scope } from './conditions.ts';
import { CallDraft, type Drafts } from './draft.ts';
import { keepResources } from './keep.ts';
import { isJsonFile } from './members.ts';
import { makeAll, operationsOf, rename } from './operations.ts';
import { Tasks } from './tasks.ts';

/** Lays HCL out as `terraform fmt` does. */
export type Formatter = (text: string) => Promise<string>;

interface CallsToEdit {
  calls: readonly RemoteCall[];
  /** What each state that was read holds in them. */
  instances: readonly Instance[];
  /** The places of the calls that states which were not read have. */
  unread: readonly string[];
  /** The places of the calls in which a state that was read holds nothing. */
  empty: readonly string[];
  /** Whether the user does not want the resource at this address kept. */
  isSkipped: (address: string) => boolean;
  format: Formatter;
}

export interface EditedCalls {
  edits: FileEdit[];
  tasks: Violation[];
  /** The `inputId` of each input that a task asks a person to see to. */
  asked: string[];
  kept: Map<RemoteCall, Kept[]>;
}

/** Makes a recipe's edits. Only the blocks that change are laid out anew, and comments stay. */
export async function editCalls(recipe: Recipe, work: CallsToEdit): Promise<EditedCalls> {
  const parser = await HclParser.load();
  const drafts: Drafts = new Map();
  const kept = new Map<RemoteCall, Kept[]>();
  const asked: string[] = [];
  const edited: { call: CallDraft; tasks: Tasks }[] = [];
  // Several roots can reach one block. Through a symlink, each reads locals of its own.
  for (const sites of groupBy(work.calls, (site) => `${placeOf(site)} ${site.module.directory}`).values()) {
    const isThis = (site: RemoteCall): boolean => placeOf(site) === placeOf(sites[0]);
    const facts = {
      instances: work.instances.filter(({ call }) => isThis(call)),
      whyShared: whyShared(sites[0], work),
    };
    const [scope, tasks] = [{ call: new CallDraft(sites[0], drafts, parser), facts, at: [] }, new Tasks()];
    const renamed = renameInputs(recipe, scope, tasks);
    const resources = keepResources(recipe, scope, tasks, work.isSkipped);
    for (const edit of recipe.edits)
      for (const inner of scopesOf(edit, scope, recipe)) makeEdit(edit, inner, recipe, tasks);
    advise(recipe, scope, renamed, tasks);
    for (const site of sites) kept.set(site, resources);
    for (const input of tasks.asked) asked.push(inputId(sites[0], input));
    edited.push({ call: scope.call, tasks });
  }

  const originals = new Map(work.calls.flatMap(({ module }) => module.files.map((file) => [file.realPath, file])));
  const edits: FileEdit[] = [];
  for (const [path, draft] of drafts)
    edits.push({ path, text: await laidOut(draft, originals.get(path), work.format) });
  return { edits, kept, asked, tasks: edited.flatMap(({ call, tasks }) => tasks.list(call)) };
}

function whyShared(site: RemoteCall, { calls, unread, empty }: CallsToEdit): string | undefined {
  const place = placeOf(site);
  if (unread.includes(place)) return 'a state that was not read shares the call';
  if (empty.includes(place)) return 'a state or a caller that holds nothing yet shares the call';
  const isRepeated = calls
    .filter((one) => placeOf(one) === place)
    .flatMap((one) => [...one.through, one])
    .flatMap(({ call }) => [call, ...call.overrides])
    .some(({ block }) => attributeOf(block, 'for_each') ?? !isAtMostOne(attributeOf(block, 'count')));
  return isRepeated ? 'for_each or count can give the call further instances' : undefined;
}

function isAtMostOne(count: Expression | undefined): boolean {
  if (count?.kind === 'conditional') return isAtMostOne(count.whenTrue) && isAtMostOne(count.whenFalse);
  return !count || (count.kind === 'literal' && Number(count.value) <= 1);
}

/** Returns the new names by old name, of those that the call had. */
function renameInputs({ inputs }: Recipe, scope: Scope, tasks: Tasks): Map<string, string> {
  const renames = Object.entries(inputs.rename).filter(([from]) => scope.call.find([from]));
  return new Map(
    renames.filter(([from, to]) => {
      const clashes = makeAll([rename(scope, from, to)], scope) !== undefined;
      if (clashes) tasks.rework(scope, [from], `It is now ${to}, which is set too. Keep one.`);
      return !clashes;
    }),
  );
}

function advise({ inputs }: Recipe, scope: Scope, renamed: ReadonlyMap<string, string>, tasks: Tasks): void {
  for (const [name, advice] of Object.entries(inputs.add))
    if (!scope.call.find([name])) tasks.note(`Add ${name}. ${advice}`, name);
  for (const [name, advice] of Object.entries(inputs.rework)) {
    const now = renamed.get(name);
    if (now) tasks.note(`Rework ${name}. It is now ${now}. ${advice}`, now);
    else if (scope.call.find([name])) tasks.rework(scope, [name], advice);
  }
}

function scopesOf({ each }: Edit, top: Scope, { inputs }: Recipe): Scope[] {
  if (each.length === 0) return [top];
  return each.flatMap((map) => {
    const defaults = Object.hasOwn(inputs.defaults, map) ? inputs.defaults[map] : undefined;
    const members = attempt(() => top.call.membersAt([map]));
    const entries = members instanceof Refusal ? [{ name: '*', isComputed: true }] : members;
    return [
      ...(defaults && top.call.find([defaults]) ? [{ ...top, at: [defaults] }] : []),
      ...entries.map(({ name, isComputed }) => ({
        ...top,
        at: [map, name],
        key: isComputed ? undefined : name,
        defaults,
      })),
    ];
  });
}

function makeEdit(edit: Edit, scope: Scope, { inputs }: Recipe, tasks: Tasks): void {
  const verdict = applies(edit, scope);
  if (verdict === false) return;
  const condition = openTests(edit, scope);
  const operations = operationsOf(edit, scope, Object.values(inputs.defaults)).map((one) => ({
    ...one,
    says: one.says + condition,
  }));
  // While an input has its old name, Terraform refuses the call. Under the new one, the module may ignore old keys.
  const waiting = operations.find(({ takes }) => scope.at.length === 0 && takes && tasks.isUnfinished(takes));
  const doubt = waiting?.takes ? new Refusal(`the tasks for ${waiting.takes} come first`) : undefined;
  const unmade = makeAll(operations, scope, verdict === true ? doubt : verdict);
  if (unmade) tasks.unmade(scope, unmade, edit.advice);

  const found = edit.rework.map((name) => attempt(() => scope.call.find(pathIn(scope, name))));
  const names = edit.rework.filter((_, index) => found[index]);
  const refusal = found.find((one) => one instanceof Refusal);
  if (refusal)
    tasks.unmade(scope, {
      operations: [{ says: `rework ${names.join(', ')} where set`, names }],
      why: refusal.message,
    });
  else if (names.length > 0) tasks.rework(scope, names, edit.advice);
}

/** No edit adds or removes a block, so they pair up by position. */
async function laidOut(draft: ModuleFile, original: ModuleFile | undefined, format: Formatter): Promise<string> {
  if (isJsonFile(draft)) return draft.text;
  const edits: TextEdit[] = [];
  for (const [index, { start, end }] of draft.body.blocks.entries()) {
    const [text, old] = [draft.text.slice(start, end), original?.body.blocks[index]];
    if (text !== original?.text.slice(old?.start, old?.end))
      edits.push({ start, end, text: (await format(`${text}\n`)).trimEnd() });
  }
  return applyEdits(draft.text, edits);
}
