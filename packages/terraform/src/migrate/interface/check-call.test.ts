import { describe, expect, test } from '@jest/globals';
import { memoryTree } from '#test/rig/memory-tree';
import { moduleLoader } from '../../modules/load.ts';
import { checkCall } from './check-call.ts';
import { interfaceOf } from './module-interface.ts';

const load = (code) =>
  moduleLoader(memoryTree(typeof code === 'string' ? { 'main.tf': code } : code), 'terraform')('.');
const call = (body = '') => `module "m" {\n  source = "acme/m/aws"\n  version = "2.0.0"\n${body}}\n`;
const variable = (name, ...lines) => `variable "${name}" {\n${lines.join('\n')}\n}\n`;

async function check(root, after, before?, renames = {}) {
  const module = await load(root);
  const versions = {
    after: await interfaceOf(await load(after)),
    before: before === undefined ? before : await interfaceOf(await load(before)),
    renames,
  };
  return checkCall({ module, call: module.calls.find(({ name }) => name === 'm')! }, versions);
}

test('lists every input that is gone or newly required, where it is written', async () => {
  const root = {
    'main.tf': `\uFEFF${call('  count = 1\n  subnets = []\n  kept = 1\n')}`.replaceAll('\n', '\r\n'),
    'main_override.tf.json': '{"module": {"m": {\n"old": 1, "//": "a comment", "given": 2}}}',
  };
  const module = ['kept', 'given', 'subnet'].map((name) => variable(name)).join('') + variable('x', 'default = null');
  expect(await check(root, module)).toEqual([
    {
      ...{ kind: 'input-gone', name: 'subnets', file: 'main.tf', line: 5 },
      message: 'module.m has no input subnets any more. Did you mean "subnet"?',
    },
    expect.objectContaining({ kind: 'input-gone', name: 'old', file: 'main_override.tf.json', line: 2 }),
    expect.objectContaining({ kind: 'input-required', name: 'subnet', file: 'main.tf', line: 1 }),
  ]);
});

test("no other input is suggested for one that a recipe's renames leave out", async () => {
  const [old, now] = [variable('worker_group_ids'), variable('master_group_ids', 'default = []')];
  const [plain, withRecipe] = await Promise.all(
    [{}, { a: 'b' }].map((renames) => check(call('  worker_group_ids = []\n'), now, old, renames)),
  );
  expect([plain, withRecipe].map(([{ message }]) => message.includes('Did you mean'))).toEqual([true, false]);
});

describe('outputs', () => {
  const MODULE = 'output "kept" { value = 1 }\n';
  const gone = async (repetition, uses) => {
    const found = await check({ 'main.tf': call(repetition), ...uses }, MODULE);
    return found.map(({ name, line }) => `${name}:${line}`);
  };

  test.each([
    ['', 'module.m.gone'],
    ['', 'module.m["gone"].id'],
    ['', '"a ${module.m.gone} ${module.m.kept.inner} module.m.text"'],
    ['', '"%{ if module.m.gone }a%{ endif }"'],
    ['', '[for one in module.m.gone : one.inner]'],
    ['', 'module.m.gone[*].inner'],
    ['', 'module.m[*].gone'],
    ['', '[module.m.gone, module.other.lost, module.m, data.module.m.x]'],
    ['', 'lookup(module.m, "gone", null)'],
    ['count = 2\n', 'module.m[0].gone'],
    ['count = 2\n', 'module.m.0.gone'],
    ['count = 2\n', 'module.m[count.index].gone.inner'],
    ['count = 2\n', 'module.m[*].gone[0].inner'],
    ['count = 2\n', 'join(",", module.m.*.gone)'],
    ['count = 2\n', 'one(module.m[*]).gone'],
    ['for_each = {}\n', '[module.m["a"].gone, module.m.b, module.m.c.kept]'],
    ['for_each = {}\n', 'module.m[each.key]["gone"]'],
    ['for_each = {}\n', 'values(module.m)[*].gone'],
    ['for_each = {}\n', '{ for key, one in module.m : key => one.gone }'],
    ['for_each = {}\n', '"%{ for one in module.m }${one.gone}%{ endfor }"'],
  ])('%s%s', async (repetition, value) => {
    expect(await gone(repetition, { 'uses.tf': `locals {\n  a = ${value}\n}\n` })).toEqual(['gone:2']);
    const json = JSON.stringify({ locals: { a: [`\${${value}}`] } }, null, 1);
    expect(await gone(repetition, { 'uses.tf.json': json })).toEqual(['gone:4']);
  });

  test('in nested blocks and heredocs, and not in addresses or comments', async () => {
    const uses = `resource "a" "b" {
  for_each = module.m
  depends_on = [module.m]
  rule {
    text = <<EOT
one
\${each.value.gone}
EOT
  }
  # module.m["a"].comment
}
moved {
  from = module.m["a"].aws_vpc.a
  to = module.m["a"].aws_vpc.b
}
import {
  to = module.m["a"].aws_vpc.c
  id = module.m["a"].id
}
`;
    expect(await gone('for_each = {}\n', { 'uses.tf': uses })).toEqual(['gone:7', 'id:18']);
  });

  test.each([
    ['', 'module.m', 'local.b.gone'],
    ['count = 1\n', 'module.m', 'local.b[0].gone'],
    ['count = 1\n', 'var.on ? module.m[0] : null', 'local.b.gone'],
    ['count = 1\n', 'try(module.m[0], null)', 'local.b.gone'],
    ['for_each = {}\n', 'module.m', '[for one in local.b : one.gone]'],
  ])('through locals: %s%s', async (repetition, alias, use) => {
    const locals = `locals {\n  b = local.a\n  a = ${alias}\n  c = { gone = 1 }\n}\n`;
    const uses = `provider "p" {\n  x = ${use}\n  y = local.c.gone\n}\n${locals}`;
    expect(await gone(repetition, { 'uses.tf': uses })).toEqual(['gone:2']);
  });

  test('says when try hides the loss', async () => {
    const [found] = await check(`${call()}locals { a = try(module.m.gone, null) }\n`, MODULE);
    expect(found.message).toContain('No error will show that');
  });
});

describe('defaults', () => {
  const changes = async (type, before, after) => {
    const module = (value) => variable('x', type && `type = ${type}`, `default = ${value}`);
    return (await check(call(), module(after), module(before))).map(({ from, to }) => `${from} ${to}`);
  };

  test.each([
    ['', '{ a = 1, b = [1.0, -2] }', '{\n"b" : [1, - 2,] # why\n a = 1\n}'],
    ['string', '5', '"5"'],
    ['number', '"1.50"', '1.5'],
    ['set(string)', '["a", "b"]', '["b", "a"]'],
    ['', '"a\\n b\\n"', '<<-EOT\r\n   a\r\n    b\r\n   EOT'],
    ['object({ a = optional(number, 1), b = optional(string) })', '{}', '{ a = 1, b = null }'],
  ])('are the same: %s %s', async (...args) => {
    expect(await changes(...args)).toEqual([]);
  });

  test.each([
    ['bool', 'true', 'false', 'true false'],
    ['', '{}', 'null', '{} null'],
    ['', '"null"', 'null', '"null" null'],
    ['list(string)', '["a", "b"]', '["b", "a"]', '["a","b"] ["b","a"]'],
    ['', `{ a = "${'x'.repeat(200)}", b = 1 }`, `{ a = "${'x'.repeat(200)}", b = 2 }`, '{"b":1} {"b":2}'],
    ['', '"\\u001b"', `"${'x'.repeat(200)}"`, `"\\u001b" "${'x'.repeat(118)}…`],
  ])('differ: %s %s', async (type, before, after, shown) => {
    expect(await changes(type, before, after)).toEqual([shown]);
  });

  test('only of inputs that are left out and had one, also under an old name', async () => {
    const all = (value, ...names) => names.map((name) => variable(name, `default = ${value}`)).join('');
    const before = all(1, 'set', 'old_name', 'secret') + variable('was_required');
    const after =
      all(2, 'set', 'name', 'added', 'was_required') + variable('secret', 'default = 2', 'sensitive = true');
    const found = await check(call('  set = 1\n'), after, before, { old_name: 'name' });
    expect(found.map(({ message, from }) => [message, from])).toEqual([
      ['module.m leaves out name (before: old_name), whose default changes from 1 to 2.', '1'],
      ['module.m leaves out secret, whose default changes. It is sensitive.', undefined],
    ]);
  });

  test.each([
    ['db_password', '"PLANTED-N"'],
    ['url', '"https://me:PLANTED-N@example.com"'],
    ['settings', '{ api_key = "PLANTED-N" }'],
  ])('of %s are not shown, though nothing marks them', async (name, value) => {
    const module = (number) => variable(name, `default = ${value.replace('-N', number)}`);
    const found = await check(call(), module('2'), module('1'));
    expect([found.length, JSON.stringify(found).includes('PLANTED')]).toEqual([1, false]);
  });

  test('in JSON, in an override file and in a type', async () => {
    const json = {
      variable: { x: { type: 'object({ on = optional(bool, true) })', default: {} }, y: { default: '${a}' } },
    };
    const after = {
      'main.tf': variable('x', 'default = {}') + variable('y', 'default = "$${a}"'),
      'override.tf': variable('x', 'type = object({ on = optional(bool, false) })'),
    };
    expect(await check(call(), after, { 'main.tf.json': JSON.stringify(json) })).toMatchObject([
      { name: 'x', from: '{"on":true}', to: '{"on":false}' },
    ]);
  });
});
