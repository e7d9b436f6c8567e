import { isOverrideFile } from '../files/kinds.ts';
import { terraformFileKind } from './file-kinds.ts';
import { headerOf, isBlock, meaningOf, outlineOf, quotedText, type Item } from './outline.ts';
import { tightnessOf, tightnessOfRef } from './tightness.ts';
import { tokensOf } from './tokens.ts';

/** One thing that a file says, with its version pins taken out. */
export interface Statement {
  item: Item;
  /** Equal for statements that differ only in versions, comments and layout. */
  meaning: string;
  /** For an entry of `required_providers` that holds nothing but these and a version. */
  provider?: { name: string; source: string };
  /** For one that selects a provider's or a module's version: how tightly it does. */
  pin?: { of: 'provider' | 'module'; tightness: number };
}

/** This is the allow-list: whatever is not taken out here must stay as it is. */
export async function statementsOf(text: string, file: string): Promise<Statement[]> {
  const items = await outlineOf(text, file);
  const kind = terraformFileKind(file);
  if (kind === 'variables' && file.endsWith('.json')) {
    // The outline would take a variable called `action` or `module` for a block, and drop its value.
    const value = (await tokensOf(text, file)).map((token) => token.text).join(' ');
    return [statement({ name: 'A set of variables', labels: [], line: 1, value })];
  }
  const statements = items.flatMap((item) => {
    if (kind === 'module') return moduleStatements(item);
    if (kind === 'terragrunt') return terragruntStatements(item);
    return kind === 'lock' && isLockedProvider(item) ? [] : [statement(item)];
  });
  return isOverrideFile(file) ? numbered(statements) : statements;
}

function moduleStatements(item: Item): Statement[] {
  if (!isBlock(item)) return [statement(item)];
  if (isBare(item, 'terraform')) return withoutPin(item.items, 'required_version').flatMap(settingStatements);
  if (item.name !== 'provider' && item.name !== 'module') return [statement(item)];
  const others = withoutPin(item.items, 'version');
  const items = item.name === 'module' ? others.map(withoutRef) : others;
  return [{ ...statement({ ...item, items }), pin: pinOf(item.name, item) }];
}

function terragruntStatements(item: Item): Statement[] {
  if (isPin(item, 'terraform_version_constraint') || isPin(item, 'terragrunt_version_constraint')) return [];
  if (!isBare(item, 'terraform')) return [statement(item)];
  return [{ ...statement({ ...item, items: item.items?.map(withoutRef) }), pin: pinOf('module', item) }];
}

function settingStatements(setting: Item): Statement[] {
  if (!isBare(setting, 'required_providers')) return [statement(setting, 'terraform')];
  return (setting.items ?? []).map((entry) => {
    const { name, line } = entry;
    // The old form, `aws = "~> 5.0"`, is a version alone.
    const settings = isPin(entry, name) ? [] : entry.items && !isBlock(entry) && withoutPin(entry.items, 'version');
    if (!settings) return statement(entry, 'required_providers');

    const given = settings.find((inner) => inner.name === 'source');
    const source = given ? quotedText(given)?.toLowerCase() : defaultSourceOf(name);
    const others = settings.filter((inner) => source === undefined || inner !== given);
    const normal =
      source === undefined ? [] : [{ name: 'source', labels: [], line: given?.line ?? line, value: `"${source}"` }];
    const item = { name: 'provider requirement', labels: [name], line, items: [...normal, ...others] };
    const provider = source !== undefined && others.length === 0 ? { name, source } : undefined;
    return { ...statement(item), provider, pin: pinOf('provider', entry) };
  });
}

/** Where Terraform looks for a provider that names no source. */
export function defaultSourceOf(name: string): string {
  return `hashicorp/${name.toLowerCase()}`;
}

function statement(item: Item, within = ''): Statement {
  return { item, meaning: within + meaningOf(item) };
}

function isBare(item: Item, type: string): boolean {
  return isBlock(item) && item.name === type && item.labels.length === 0;
}

/** Only a plain quoted constraint is a pin. An expression could be anything. */
function isPin(item: Item, name: string): boolean {
  return item.name === name && /^[\w .,<>=!~+-]*$/.test(quotedText(item) ?? '"');
}

function withoutPin(items: Item[] | undefined, name: string): Item[] {
  return (items ?? []).filter((item) => !isPin(item, name));
}

// A ref has no `//`, `..` or `&`, which would pick another folder or add an option.
const REF = /(?<=[?&](?:ref|version)=)\w+(?:(?:[-+./]|%2[fF])\w+)*(?=&|"$)/;

function withoutRef(item: Item): Item {
  const isRemoteSource = item.name === 'source' && /^"(?!\.{0,2}[/\\])/.test(item.value ?? '');
  return isRemoteSource ? { ...item, value: item.value?.replace(REF, '\0') } : item;
}

function pinOf(of: 'provider' | 'module', item: Item): Statement['pin'] {
  const setting = (name: string): Item | undefined => item.items?.find((inner) => inner.name === name);
  const ref = REF.exec(setting('source')?.value ?? '')?.[0];
  return { of, tightness: ref ? tightnessOfRef(ref) : tightnessOf(quotedText(setting('version') ?? item)) };
}

function isLockedProvider(item: Item): boolean {
  const isLockSetting = (inner: Item): boolean => ['version', 'constraints', 'hashes'].includes(inner.name);
  return isBlock(item) && item.name === 'provider' && item.labels.length === 1 && !!item.items?.every(isLockSetting);
}

/** Of two overrides of one block, the later wins, so their order is part of their meaning. */
function numbered(statements: Statement[]): Statement[] {
  const seen = new Map<string, number>();
  return statements.map((each) => {
    const earlier = seen.get(headerOf(each.item)) ?? 0;
    seen.set(headerOf(each.item), earlier + 1);
    return { ...each, meaning: `override ${earlier} ${each.meaning}` };
  });
}
