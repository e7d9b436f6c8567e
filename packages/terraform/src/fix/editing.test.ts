import { describe, expect, test } from '@jest/globals';
import { writeFiles } from '#test/rig/files';
import { proposed, type Setting } from '#test/rig/hand-changes';
import { succeeded } from '#test/rig/process';
import { tempDir } from '#test/rig/temp';
import { terraform } from '#test/rig/terraform';

/** `|` ends a line. */
const resource = (body: string): string =>
  `resource "x" "a" {\n${body.replace(/(^|\|)(?=[^|])/g, '$1  ').replaceAll('|', '\n')}\n}\n`;

const rule = (port: number, ...cidr_blocks: string[]) => ({
  from_port: port,
  to_port: port,
  cidr_blocks,
  self: false,
  description: '',
});
const ruleBlock = (port: number, list: string): string =>
  `rule {|  from_port   = ${port}|  to_port     = ${port}|  cidr_blocks = ${list}|}`;
const policy = (...Statement: object[]) => ({ p: JSON.stringify({ Statement }) });
const dynamic = (list: string): string =>
  `dynamic "rule" {|  for_each = ${list}|  content {|    from_port   = rule.value|    to_port     = rule.value|    cidr_blocks = ["a"]|  }|}`;

const DISK: Setting['schema'] = {
  block_types: {
    disk: {
      nesting_mode: 'list',
      block: {
        attributes: { id: {}, size: { required: true }, kind: { optional: true }, fast: { optional: true } },
        block_types: { key: { nesting_mode: 'set', block: { attributes: { name: { required: true } } } } },
      },
    },
  },
};
const IGNORE = { ignore: true, schema: DISK };

type Case = [name: string, before: string, stored: object, real: object, after: string, setting?: Setting];

// prettier-ignore
const CASES: Case[] = [
  ['a number, with comments in a row', 'n    = 1 # one|long = 2 # two', { n: 1 }, { n: 100 }, 'n    = 100 # one|long = 2   # two'],
  ['a number in quotes', 'n = "1"', { n: 1 }, { n: 2 }, 'n = "2"'],
  ['a negative number in parentheses', 'n = (-1)', { n: -1 }, { n: 2 }, 'n = (2)'],
  ['a new attribute', 'n = 1||b {|}', { longer: null }, { longer: true }, 'n      = 1|longer = true||b {|}'],
  ['an attribute that is gone', 'n      = 1|longer = "a" # why', { longer: 'a' }, { longer: null }, 'n = 1'],
  ['text that looks like code', 's = "a"', { s: 'a' }, { s: '${a} %{b} $${c} "\\b\n\b' }, 's = "$${a} %%{b} \\u0024$${c} \\"\\\\b\\n\\u0008"'],
  ['a text that its heredoc cannot hold', 's = <<EOT|a|EOT|n = 1', { s: 'a' }, { s: 'b\nEOT\n' }, 's = "b\\nEOT\\n"|n = 1'],
  ['a first key', 'n = 1', { tags: null }, { tags: { A: 'a', 'b c': 'b', for: '' } }, 'n = 1|tags = {|  A     = "a"|  "b c" = "b"|  "for" = ""|}'],
  ['a key in an empty map', 'long_name = 1|tags      = {}', { tags: {} }, { tags: { A: 'a' } }, 'long_name = 1|tags = {|  A = "a"|}'],
  ['a key where null was', 'tags = null', { tags: null }, { tags: { A: 'a' } }, 'tags = {|  A = "a"|}'],
  ['keys on one line', 'tags = { A = "a", B = "b" }', { tags: { A: 'a', B: 'b' } }, { tags: { B: 'b', C: 'c' } }, 'tags = { B = "b", C = "c" }'],
  ['the only key', 'tags = { A = "a" }', { tags: { A: 'a' } }, { tags: {} }, 'tags = {}'],
  ['keys with commas and comments', 'tags = {|  # top|  Long = "a",|  B    = "b", # b|}', { tags: { Long: 'a', B: 'b' } }, { tags: { B: 'b', é: 'c' } }, 'tags = {|  # top|  B   = "b", # b|  "é" = "c",|}'],
  ['a key of a computed map', 'tags = { for k in y.b : k => k }', { tags: {} }, { tags: { A: 'a' } }, 'tags = merge({ for k in y.b : k => k }, { A = "a" })'],
  ['items at their places', 'l = ["b", "d"]', { l: ['b', 'd'] }, { l: ['a', 'b', 'c', 'd', 'e'] }, 'l = ["a", "b", "c", "d", "e"]'],
  ['items on their own lines', 'l = [|  "a", # first|  "b"|]', { l: ['a', 'b'] }, { l: ['b', 'c', 'd'] }, 'l = [|  "b",|  "c",|  "d"|]'],
  ['an item in place of another', 'l = toset(["b", "a"])', { l: ['a', 'b'] }, { l: ['a', 'c'] }, 'l = toset(["c", "a"])'],
  ['the last item', 'l = ["a"]', { l: ['a'] }, { l: [] }, 'l = []'],
  ['another order', 'l = ["a", "b"]', { l: ['a', 'b'] }, { l: ['b', 'a'] }, 'l = ["b", "a"]'],
  ['a reference among the items', 'l = ["a", y.b.id]', { l: ['a', 'i'] }, { l: ['a'] }, 'l = ["a"]'],
  ['concat', 'l = concat(["a"], y.b.ids)', { l: ['a', 'i'] }, { l: ['a', 'i', 'z'] }, 'l = concat(["a", "z"], y.b.ids)'],
  ['a computed list', 'l = y.b.ids', { l: ['i'] }, { l: ['i', 'z'] }, 'l = concat(y.b.ids, ["z"])'],
  ['a new rule', `${ruleBlock(1, '["a"]')}||n = 1`, { rule: [rule(1, 'a')] }, { rule: [rule(0, 'b'), rule(1, 'a')] }, `${ruleBlock(1, '["a"]')}||${ruleBlock(0, '["b"]')}||n = 1`],
  ['a rule that is gone', `${ruleBlock(2, '["a"]')}||${ruleBlock(1, '["a"]')}`, { rule: [rule(1, 'a'), rule(2, 'a')] }, { rule: [rule(2, 'a')] }, ruleBlock(2, '["a"]')],
  ["a rule's list", ruleBlock(1, '[y.b.cidr] # ours'), { rule: [rule(1, 'a')] }, { rule: [rule(1, 'a', 'b')] }, ruleBlock(1, '[y.b.cidr, "b"] # ours')],
  ['a block without what is computed or not set', 'n = 1', { disk: [] }, { disk: [{ id: 'i', size: 0, kind: '', fast: false, key: [{ name: 'k' }] }] }, 'n = 1||disk {|  size = 0||  key {|    name = "k"|  }|}', { schema: DISK }],
  ['a block that is edited while another comes', 'cors {|  m = ["a"] # why|  o = y.b.id|}', { cors: [{ m: ['a'], o: 'i' }] }, { cors: [{ m: ['a', 'b'], o: 'i' }, { m: ['c'], o: 'j' }] }, 'cors {|  m = ["a", "b"] # why|  o = y.b.id|}||cors {|  m = ["c"]|  o = "j"|}'],
  ['a block on one line', 'disk { size = 1 }', { disk: [{ size: 1, kind: null }] }, { disk: [{ size: 1, kind: 'ssd' }] }, 'disk {|  size = 1|  kind = "ssd"|}'],
  ['an item of a dynamic block', dynamic('[1, 2]'), { rule: [rule(1, 'a'), rule(2, 'a')] }, { rule: [rule(1, 'a'), rule(3, 'a')] }, dynamic('[1, 3]')],
  ['a rule that a dynamic block cannot make', dynamic('[1]'), { rule: [rule(1, 'a')] }, { rule: [rule(1, 'a'), rule(2, 'b')] }, `${dynamic('[1]')}||${ruleBlock(2, '["b"]')}`],
  ['a policy whose list came back as a string, in another order', 'p = jsonencode({ Statement = [{ Sid = "b", Action = ["x"] }, { Sid = "a", Effect = "Deny", Action = ["x", "y"] }] })',
    policy({ Sid: 'b', Action: 'x' }, { Sid: 'a', Effect: 'Deny', Action: ['x', 'y'] }), policy({ Sid: 'a', Effect: 'Deny', Action: 'y' }, { Sid: 'b', Action: 'x' }),
    'p = jsonencode({ Statement = [{ Sid = "b", Action = ["x"] }, { Sid = "a", Effect = "Deny", Action = ["y"] }] })'],
  ['a second resource in a policy', 'p = jsonencode({ Statement = { Resource = y.b.arn } })', policy({ Resource: 'a' }), policy({ Resource: ['a', 'b'] }), 'p = jsonencode({ Statement = { Resource = [y.b.arn, "b"] } })'],
  ['a condition that is gone', 'p = jsonencode({ Statement = [{ Sid = "a", Condition = { Bool = { k = "v" } } }] })', policy({ Sid: 'a', Condition: { Bool: { k: 'v' } } }), policy({ Sid: 'a' }), 'p = jsonencode({ Statement = [{ Sid = "a" }] })'],
  ['a first policy', 'n = 1', { p: '' }, policy({ Sid: 'a' }), 'n = 1|p = jsonencode({|  Statement = [|    {|      Sid = "a"|    },|  ]|})'],
  ['JSON in a heredoc', 'p = <<-EOT|  {|    "a": "${y.b.id}",|    "b": 1|  }|EOT', { p: '{"a":"i","b":1}' }, { p: '{"a":"i","c":"${x}"}' }, 'p = <<-EOT|  {|    "a": "${y.b.id}",|    "c": "$${x}"|  }|EOT'],
  ['--ignore of keys', 'n = 1', { n: 1, tags: {} }, { n: 2, tags: { '${a}': 'a' } }, 'n = 1||lifecycle {|  ignore_changes = [n, tags["$${a}"]]|}', IGNORE],
  ['--ignore beside other settings', 'lifecycle {|  prevent_destroy = true|}', { n: 1 }, { n: 2 }, 'lifecycle {|  prevent_destroy = true|  ignore_changes  = [n]|}', IGNORE],
  ['--ignore up to a set, or a string', 'lifecycle {|  ignore_changes = [|    n,|  ]|}', { disk: [{ key: [{ name: 'a' }] }], ...policy({ Sid: 'a' }) }, { disk: [{ key: [{ name: 'b' }] }], ...policy({ Sid: 'b' }) }, 'lifecycle {|  ignore_changes = [|    n,|    disk[0].key,|    p,|  ]|}', IGNORE],
  ['--ignore of a key that is a secret', 'n = 1', { tags: {} }, { tags: { hunter2: 'a' } }, 'n = 1||lifecycle {|  ignore_changes = [tags]|}', { ...IGNORE, secrets: ['hunter2'] }],
];

describe.each([
  ['as terraform fmt leaves it', (text: string) => text],
  ['with CRLF and a byte order mark', (text: string) => `\uFEFF${text.replaceAll('\n', '\r\n')}`],
])('a file %s', (_, saved) => {
  test.each(CASES)('%s', async (_, before, stored, real, after, setting = {}) => {
    expect(await proposed({ 'main.tf': saved(resource(before)) }, { stored, real }, setting)).toEqual({
      files: { 'main.tf': saved(resource(after)) },
      declined: [],
    });
  });
});

test('terraform fmt accepts every case, before and after', async () => {
  const files = CASES.flatMap(([, before, , , after], index) =>
    [before, after].map((body, side) => [`${index}-${side}.tf`, resource(body)]),
  );
  succeeded(
    await terraform(writeFiles(tempDir(), Object.fromEntries(files) as Record<string, string>), [
      'fmt',
      '-check',
      '-diff',
    ]),
  );
});

test('lines that were not lined up stay as they are', async () => {
  const { files } = await proposed(
    { 'main.tf': resource('a = 1|long = 2') },
    { stored: { a: 1 }, real: { a: 3, b: 4 } },
  );
  expect(files).toEqual({ 'main.tf': resource('a = 3|long = 2|b = 4') });
});
