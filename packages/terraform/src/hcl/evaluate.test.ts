import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from '@jest/globals';
import { writeFiles } from '#test/rig/files';
import { tempDir } from '#test/rig/temp';
import { apply } from '#test/rig/terraform';
import { evaluateStrings, localValues, UNKNOWN, type EvalContext } from './evaluate.ts';
import { localsIn } from './locals.ts';
import { parseHcl } from './parser.ts';
import { attributeOf } from './syntax.ts';

const LOCALS = `locals {
  path  = "\${local.root}/\${local.name}"
  root  = "../modules"
  name  = "vpc"
  list  = ["a", "b"]
  tiers = { dev = "small", "prod" = "large" }
  nest  = { vpc = { paths = [local.path] } }
}
`;

/** Sorted, with `?` for each unknown part. */
async function possible(source: string, moreLocals = ''): Promise<string[]> {
  const file = await parseHcl(`a = ${source}\n${LOCALS}locals {\n${moreLocals}\n}\n`, 'main.tf');
  const context: EvalContext = {
    variable: (name) => (name === 'path' ? [new Map([['module', () => ['.']]])] : undefined),
    call: (name, [path = '']) => (name === 'abspath' ? [`/repo/${path}`] : undefined),
  };
  context.locals = localValues(() => localsIn(file), context);
  return evaluateStrings(attributeOf(file, 'a'), context)
    .map((text) => text.replaceAll(UNKNOWN, '?'))
    .sort();
}

/** Each comes to Terraform's value, and to nothing else but the alternatives after it. */
const KNOWN: [name: string, source: string, ...alternatives: string[]][] = [
  ['a template of other types', '"v${1.50}-${true}"'],
  ['a template in a template', '"a/${"b/${local.name}"}/$${c}"'],
  ['a heredoc', '<<E\n ${local.name}\nE'],
  ['a local that needs later ones', 'local.path'],
  ["the context's variable", '"${path.module}/x"'],
  ['a condition', 'var.on ? "a" : "b"', 'b'],
  ['a condition with null', 'var.on ? "a" : null'],
  ['two conditions', '"${var.on ? "a" : "b"}${!var.on ? 1 : 2}"', 'a1', 'b1', 'b2'],
  ['a condition of objects', '(var.on ? local.tiers : { dev = "tiny" }).dev', 'tiny'],
  ['an index', 'local.list[1]'],
  ['an index after a dot', 'local.list.1'],
  ['a computed key, and a deep path', 'local.nest[local.name].paths[0]'],
  ['an unknown key', 'local.tiers[var.env]', 'small'],
  ['computed keys', '{ (local.name) = "a", (local.root) = "b" }[var.env == "" ? var.env : local.name]', '?', 'b'],
  ['lookup', 'lookup(local.tiers, "dev", "none")', 'none'],
  ['lookup of an unknown key', 'lookup(local.tiers, var.env, "none")', 'small', 'none'],
  ['try', 'try(local.name, "b")', 'b'],
  ['coalesce', 'coalesce(null, local.name)'],
  ['merge', 'merge(local.tiers, { dev = "tiny" }).dev', 'small'],
  ['conversions', 'tostring(tolist([tomap(local.tiers).dev])[0])'],
  ['pathexpand of a relative path', 'pathexpand("a/b")'],
  ['join', 'join("/", [local.root, var.on ? "a" : "b"])', '../modules/b'],
  ['join of nothing', 'join("/", [])'],
  ['format', 'format("%s/%d/%v%%", local.name, 2, true)'],
  ['dirname', 'dirname(local.path)'],
  ['dirname of a bare name', 'dirname("a")'],
  ['dirname of a folder', 'dirname("a/../b/c/")'],
  ['chomp of spaces', 'chomp(" a \\n")'],
  ['format of a percent sign', 'format("%s%%/x", "a")'],
  ['basename', 'basename("a/b.tf/")'],
  ['lower', 'lower("A/É")'],
  ['chomp', 'chomp("a\\r\\n\\n")'],
  ['trimspace', 'trimspace(" a b\\t\\n")'],
  ['trimprefix', 'trimprefix("../../a", "../")'],
  ['trimprefix of no prefix', 'trimprefix("a/b", "b")'],
  ['trimsuffix', 'trimsuffix("a.tf.tf", ".tf")'],
  ['trimsuffix of no suffix', 'trimsuffix("a/b", "a")'],
  ['trimsuffix of nothing', 'trimsuffix("a", "")'],
  ['replace', 'replace("a.b.c", ".", "$&")'],
  ['replace of a slash', 'replace("a/b", "/", "-")'],
];

describe('evaluate, against Terraform', () => {
  let outputs: Record<string, { value: string }>;
  beforeAll(async () => {
    const dir = writeFiles(tempDir(), {
      'main.tf': `${LOCALS}variable "on" { default = true }\nvariable "env" { default = "prod" }\n`,
      'outputs.tf': KNOWN.map(([, source], row) => `output "row${row}" {\n  value = ${source}\n}\n`).join(''),
    });
    await apply(dir);
    ({ outputs } = JSON.parse(readFileSync(join(dir, 'terraform.tfstate'), 'utf8')) as { outputs: typeof outputs });
  });

  test.each(KNOWN.map(([name, source, ...alternatives], row) => ({ name, source, alternatives, row })))(
    '$name',
    async ({ source, alternatives, row }) => {
      expect(await possible(source)).toEqual([outputs[`row${row}`]?.value, ...alternatives].sort());
    },
  );
});

describe('evaluate', () => {
  test.each([
    ['a variable', '"${local.root}/${var.name}.json"', ['../modules/?.json']],
    ['one branch', 'var.on ? var.name : "b"', ['?', 'b']],
    ['a missing local', '"a/${local.missing}"', ['a/?']],
    ['an operator', '"v${1 + 1}"', ['v?']],
    ['a directive', '"a/%{ if var.on }b%{ endif }"', ['a/?']],
    ['a lookup in a variable', 'lookup(var.map, "a", "b")', ['?', 'b']],
    ['an item to join', 'join("/", ["a", var.name])', ['a/?']],
    ['several lists to join', 'join("/", ["a"], ["b"])', ['?']],
    ['a list to join', 'join("/", var.list)', ['?']],
    ['an argument of format', 'format("a/%s/b", var.name)', ['a/?/b']],
    ['a format from its first fancy verb', 'format("a/%03d/b", 1)', ['a/?']],
    ['the end of a dirname', 'dirname("a/${var.name}")', ['a/?']],
    ['a string function of an unknown part', 'basename("${var.name}/a${var.end}")', ['?']],
    ['a regular expression', 'replace("ab", "/a+/", "c")', ['?']],
    ["a function that is not the context's", '"${abspath("a")}/${uuid()}"', ['/repo/a/?']],
  ])('leaves %s unknown', async (_, source, expected) => expect(await possible(source)).toEqual(expected));

  const chain = (first: string, next: (previous: string) => string): string =>
    [
      `n0 = ${first}`,
      ...Array.from({ length: 40 }, (_, n) => `n${n + 1} = ${next(`local.n${n}`)}`),
      'x = local.n40',
    ].join('\n');

  test.each([
    ['needs itself', 'x = "a/${local.x}"', ['a/?']],
    ['needs itself through another', 'x = "a/${local.y}"\ny = "b/${local.x}"', ['a/b/?']],
    ['is defined twice, as by an override', 'x = "a"\nx = "b"', ['a', 'b']],
    ['is reached in 2^40 ways', chain('"a"', (last) => `var.on ? ${last} : ${last}`), ['a']],
    ['is as long as may be', `x = "${'a'.repeat(99_999)}\${1}"`, [`${'a'.repeat(99_999)}1`]],
    ['is longer', `x = "${'a'.repeat(100_000)}\${1}"`, ['?']],
  ])('a local that %s', async (_, locals, expected) => expect(await possible('local.x', locals)).toEqual(expected));

  test('leaves unknown the part that would make more than 64 strings', async () => {
    const expected = Array.from({ length: 64 }, (_, n) => `${n.toString(2).padStart(6, '0')}?/end`);
    expect(await possible(`"${'${var.on ? 0 : 1}'.repeat(7)}/end"`)).toEqual(expected);
  });

  test('lets an unknown value stand for the items past 64', async () => {
    const items = (length: number) => Array.from({ length }, (_, n) => String(n));
    expect(await possible(`[${items(64).join()}][var.index]`)).toEqual(items(64).sort());
    expect(await possible(`[${items(70).join()}][var.index]`)).toEqual([...items(64), '?'].sort());
  });
});
