import { addressMatcher } from '../../addresses/patterns.ts';
import { typeOf } from '../../addresses/resources.ts';
import type { PlannedChange } from '../../plan/report.ts';
import type { GuardedAttribute } from './guard-schema.ts';
import { byEitherAddress, type PlanViolation } from './guard-violation.ts';

export interface AttributeRule {
  covers: (address: string) => boolean;
  /** Names with dots between them. Each may have stars. */
  attribute: string;
  /** A block that the resource must have. */
  onlyWith?: string;
  advice?: string;
}

const OLDER_REPORT = 'an older release wrote the report, with only top-level names. Plan again to be sure';
const NO_DEEPER = 'the plan does not tell the names inside it';

export function adviceOf({ effect, input, hint }: GuardedAttribute): string {
  return `${effect} To prevent it, keep what is there now with the input ${input}.${hint ? ` ${hint}` : ''}`;
}

/** A key in brackets is one step, whatever it holds. */
export function namesOnPath(attribute: string): string[] {
  return attribute.match(/\[".*"\]|[^.[]+/g) ?? [attribute];
}

/** The updates in place that change, or may change, what a rule guards. */
export function changedAttributes(changes: readonly PlannedChange[], rule: AttributeRule): PlanViolation[] {
  const steps = namesOnPath(rule.attribute);
  const fits = steps.map((step) => addressMatcher([step]));
  const applies = ({ action, changedPaths, blocks = [] }: PlannedChange): boolean =>
    action === 'update' && (!rule.onlyWith || !changedPaths || blocks.includes(rule.onlyWith));

  return changes
    .filter(applies)
    .filter(byEitherAddress(rule.covers))
    .flatMap(({ address, attributes, changedPaths }) =>
      (changedPaths ?? attributes).flatMap((path) => {
        const names = path.split('.');
        if (!names.every((name, depth) => fits[depth]?.(name) ?? true)) return [];
        const attribute = rule.attribute.includes('*') ? path : rule.attribute;
        const doubt = changedPaths ? names.length < steps.length && NO_DEEPER : OLDER_REPORT;
        const message = [
          `The plan ${doubt ? 'may change' : 'changes'} ${attribute} of ${address}.`,
          rule.advice,
          doubt && `Any change to ${path} counts, because ${doubt}.`,
        ];
        const name = `update:${address}.${attribute}`;
        return { address, action: 'update', attribute, name, message: message.filter(Boolean).join(' ') };
      }),
    );
}

/** Google Cloud's `tags` choose firewall rules. */
export function isOfTags({ address, attribute = '' }: PlanViolation): boolean {
  return /^tags(_all)?(\.|$)/.test(attribute) && !typeOf(address)?.startsWith('google_');
}
