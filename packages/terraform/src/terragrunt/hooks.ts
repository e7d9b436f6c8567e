import { posix } from 'node:path';
import { evaluate, isKnown, itemsOf, stringsOf } from '../hcl/evaluate.ts';
import { attributeOf, blocksOf, type Block } from '../hcl/syntax.ts';
import type { ConfigContext } from './eval-context.ts';

/** A hook that may put code where Terraform runs, before the plan is made. */
export interface WritingHook {
  line: number;
  /** The words of its command that look like paths. */
  paths: string[];
}

const BEFORE_PLAN = ['terragrunt-read-config', 'read-config', 'init-from-module', 'init'];
const EARLY_COMMANDS = new Map([
  ['before_hook', [...BEFORE_PLAN, 'plan']],
  ['after_hook', BEFORE_PLAN],
]);
const WRITES_NO_CODE = ['echo', 'printf', 'mkdir', 'rm', 'terraform', 'tofu', 'tflint', 'tfsec', 'trivy', 'checkov'];

export function writingHooks(context: ConfigContext): WritingHook[] {
  const hooks: WritingHook[] = [];
  for (const block of blocksOf(context.body, 'terraform').flatMap(({ blocks }) => blocks)) {
    const early = EARLY_COMMANDS.get(block.type);
    if (!early) continue;
    const commands = itemsIn(block, 'commands', context);
    if (!commands.some((command) => !isKnown(command) || early.includes(command))) continue;
    const programs = itemsIn(block, 'execute', context, ['0']);
    if (programs.every((program) => WRITES_NO_CODE.includes(posix.basename(program)))) continue;
    const words = itemsIn(block, 'execute', context).flatMap((item) => item.split(/[\s"';&|<>]+/));
    hooks.push({ line: block.line, paths: words.filter((word) => isKnown(word) && word.includes('/')) });
  }
  return hooks;
}

function itemsIn(block: Block, name: string, context: ConfigContext, keys?: string[]): string[] {
  const list = attributeOf(block, name);
  return list ? stringsOf(itemsOf(evaluate(list, context), keys)) : [];
}
