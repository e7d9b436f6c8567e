import { code, type Inline } from '#core/document';
import { count } from '#core/words';
import { SENSITIVE, type PlannedChange, type ShownValue } from '#terraform/plan/report';

/** A sentence for each of a change's values. There are none unless `showValues` was on. */
export function valueSentences(
  { values = [], moreValues, cause, action, follows }: PlannedChange,
  tense: 'has' | 'had' = 'has',
): Inline[] {
  // The plan undoes a change by hand, so what it would remove is what someone added.
  const isByHand = cause === 'manual' && !follows && (action === 'update' || action === 'replace');
  const describe = (value: ShownValue): Inline =>
    isByHand && !value.unapplied ? whatWasDone(value, tense) : whatWouldBeDone(value);
  const sentences = values.map((value) => [
    value.path ? [code(value.path), ': '] : [],
    value.before === SENSITIVE && value.after === SENSITIVE ? 'a sensitive value differs' : describe(value),
  ]);
  return moreValues ? [...sentences, `${count(moreValues, 'more difference')} not shown`] : sentences;
}

function whatWasDone({ before, after }: ShownValue, tense: string): Inline {
  if (before === undefined)
    return [code(after ?? 'null'), tense === 'has' ? ' is in the code, and was removed' : ' was removed'];
  return after === undefined
    ? [code(before), ' was added']
    : ['is now ', code(before), `, and the code ${tense} `, code(after)];
}

function whatWouldBeDone({ before, after }: ShownValue): Inline {
  if (before === undefined) return [code(after ?? 'null'), ' would be added'];
  return [code(before), after === undefined ? ' would be removed' : [' would become ', code(after)]];
}
