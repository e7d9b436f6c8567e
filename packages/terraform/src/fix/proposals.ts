import { isObject } from '#core/collections';
import { typeOf } from '../addresses/resources.ts';
import { attributeNamed, blocksOf } from '../hcl/syntax.ts';
import type { Difference, Path } from '../plan/differences.ts';
import type { Plan } from '../plan/plan-json.ts';
import { Marks, type Secrets } from '../plan/secrets.ts';
import { member, namesIn } from '../plan/values.ts';
import { changedFiles, edited, type CodeEdit, type StateCode } from './code.ts';
import { editBlock } from './edit-block.ts';
import type { Comparison, HandChange } from './hand-changes.ts';
import { ignorablePath, ignoreChanges } from './ignore.ts';
import { isDocument, startsWith } from './leaves.ts';
import { instructionsFor } from './operations.ts';
import { placeOfResource, type FileBlock, type Place } from './places.ts';
import { attempt, Refusal, SENSITIVE_VALUE } from './refusal.ts';
import type { BlockSchema } from './schemas.ts';

/** A change by hand, and how it would be written. No plan has seen it yet. */
export interface Proposal extends HandChange {
  /** Throws a `Refusal` if other edits have taken its place away. */
  apply: (code: StateCode) => StateCode;
}

/** A change by hand that is not written. */
export interface Declined {
  change: HandChange;
  why: string;
}

export interface Situation {
  plan: Plan;
  comparisons: readonly Comparison[];
  code: StateCode;
  secrets: Secrets;
  /** By the type of resource. */
  schemas: ReadonlyMap<string, BlockSchema>;
  /** Whether to write `ignore_changes` in place of values. */
  ignore: boolean;
}

export function propose(situation: Situation): { proposals: Proposal[]; declined: Declined[] } {
  const proposals: Proposal[] = [];
  const declined: Declined[] = [];
  for (const comparison of situation.comparisons) {
    for (const change of comparison.byHand) {
      const proposal = attempt(() => proposalFor(change, comparison, situation));
      if (proposal instanceof Refusal) declined.push({ change, why: proposal.message });
      else proposals.push(proposal);
    }
  }
  return { proposals, declined };
}

/** The types of resource whose schema is needed: it tells blocks from attributes, lists from sets, and what is computed. */
export function typesNeedingSchemas(comparisons: readonly Comparison[], ignore: boolean): string[] {
  return comparisons.flatMap(({ address, planned, byHand }) => {
    const needs = ({ path, before }: Difference): boolean =>
      !isDocument(member(planned.before, String(path[0]))) &&
      (ignore ? path.some((step) => typeof step === 'number') : isObject(before));
    return byHand.some(({ leaves }) => leaves.some(needs)) ? (typeOf(address) ?? []) : [];
  });
}

type Step = (code: StateCode) => CodeEdit;

function proposalFor(change: HandChange, comparison: Comparison, situation: Situation): Proposal {
  if (change.isContested) throw new Refusal('it was changed both by hand and in the code, so choose one');
  const steps = (situation.ignore ? ignoringSteps : writingSteps)(change, comparison, situation);
  const apply = (code: StateCode): StateCode => steps.reduce(edited, code);
  if (addsSecret(apply(situation.code), situation)) throw new Refusal(SENSITIVE_VALUE);
  return { ...change, apply };
}

/** An edit may also copy a variable's default from another file. */
function addsSecret(after: StateCode, { code, secrets }: Situation): boolean {
  return changedFiles(code, after).some(
    ({ path, text }) => secrets.areIn(text) && !secrets.areIn(code.files.get(path)?.text),
  );
}

function writingSteps(
  { address, attribute, leaves }: HandChange,
  comparison: Comparison,
  situation: Situation,
): Step[] {
  if (attribute === 'tags_all')
    throw new Refusal("it comes from the provider's default_tags, which all its resources share. Change it there");
  const { secrets, schemas, plan } = situation;
  const isSecret = ({ path, before, after }: Difference): boolean =>
    // Where one side is a secret, the other is its old or its new value.
    [...path.slice(1).filter((step) => typeof step === 'string'), before, after].some((each) => secrets.areIn(each)) ||
    marksOf(comparison).some((marks) => [before, after].some((value) => holdsMarked(value, marks.at(path))));
  // A key that comes while a secret's key goes may be its new name.
  const beside = comparison.byHand.flatMap((each) => (each.attribute === attribute ? each.leaves : []));
  const isRenamed =
    leaves.some(({ after }) => after === undefined) &&
    beside.some((leaf) => leaf.before === undefined && isSecret(leaf));
  if (isRenamed || leaves.some(isSecret)) throw new Refusal(SENSITIVE_VALUE);
  return instructionsFor(leaves, comparison.planned.before).map((instruction) => (code) => {
    const { place, block } = blockWith(attribute, code, address, plan);
    return editBlock({ place, block, schema: schemas.get(typeOf(address) ?? '') }, instruction);
  });
}

function ignoringSteps({ address, leaves }: HandChange, comparison: Comparison, situation: Situation): Step[] {
  const { secrets, schemas, plan } = situation;
  // The keys of a sensitive value are part of it.
  const mayName = (path: Path): boolean =>
    !(typeof path.at(-1) === 'string' && secrets.areIn(path.at(-1))) &&
    !marksOf(comparison).some((marks) => marks.at(path.slice(0, -1)).isSensitive);
  return leaves.map((leaf) => {
    const path = ignorablePath(leaf.path, comparison.planned.before, schemas.get(typeOf(address) ?? ''), mayName);
    const contested = comparison.byHand.flatMap((each) => (each.isContested ? each.leaves : []));
    if ([...comparison.byCode, ...contested].some((other) => startsWith(other.path, path)))
      throw new Refusal('ignoring it would also hide a change in the code that is not applied yet. Apply that first');
    return (code) => {
      const { place, block } = blockWith('lifecycle', code, address, plan);
      return ignoreChanges(place, block, path);
    };
  });
}

function marksOf({ planned, refreshed }: Comparison): Marks[] {
  return [planned, refreshed ?? planned].map((change) => Marks.of(change));
}

function holdsMarked(value: unknown, marks: Marks): boolean {
  const within = (name: string): boolean => {
    const part = member(value, name);
    return (part ?? '') !== '' && holdsMarked(part, Array.isArray(value) ? marks : marks.at([name]));
  };
  return marks.isSensitive || namesIn(value).some(within);
}

/** The resource's block, or the override that has the last word on this name. */
function blockWith(
  name: string,
  code: StateCode,
  address: string,
  plan: Plan,
): { place: Place; block: FileBlock['block'] } {
  const place = placeOfResource(
    code,
    address,
    plan.resource_changes.map((each) => each.address),
  );
  const { blocks } = place.instance;
  const { block, file } =
    blocks.findLast((each) => attributeNamed(each.block, name) ?? blocksOf(each.block, name)[0]) ?? blocks[0];
  return { place: { ...place, file }, block };
}
