import { expect, test } from '@jest/globals';
import { unique } from '#core/collections';
import { planWith, proposed, situationOf, type Drift, type Setting } from '#test/rig/hand-changes';
import { propose } from './proposals.ts';

type Files = Record<string, string>;

/** `|` ends a line. */
const lines = (files: Files): Files =>
  Object.fromEntries(Object.entries(files).map(([file, text]) => [file, `${text.replaceAll('|', '\n')}\n`]));

const a = (body: string): string => `resource "x" "a" {|  ${body}|}|`;
const call = (name: string, body: string): string => `module "${name}" {|  ${body}|}`;
const N = { stored: { n: 1 }, real: { n: 2 } };
const TAG = { stored: { tags: { A: 'a' } }, real: { tags: { A: 'a', B: 'b' } } };
const RETAG = { stored: { tags: { A: 'a' } }, real: { tags: { A: 'z' } } };
const IN_M = { address: 'module.m.x.a' };
const READS_N = `variable "n" { default = 1 }|${a('n = var.n')}`;
const COMMON = 'locals { tags = { A = "a" } }|resource "x" "b" { tags = local.tags }';

// prettier-ignore
test.each<[string, Files, Drift, Files, Setting?]>([
  ['a local, by its path', { 'main.tf': `${a('n = local.l.x[0]')}resource "x" "b" { n = local.l.y }`, 'l.tf': 'locals { l = { x = [1], y = 1 } }' }, N, { 'l.tf': 'locals { l = { x = [2], y = 1 } }' }],
  ['a local that an output reads', { 'main.tf': `${a('n = local.n')}output "n" { value = local.n > 0 }`, 'l.tf': 'locals { n = 1 }' }, N, { 'l.tf': 'locals { n = 2 }' }],
  ['a variable in an output that the caller does not read', { 'main.tf': call('m', 'n = 1'), 'b.tf': 'resource "x" "b" { n = module.m.id }', 'm/main.tf': `${READS_N}output "o" { value = var.n }` }, { ...N, ...IN_M }, { 'main.tf': call('m', 'n = 2') }],
  ['the lines of a heredoc', { 'main.tf': a('s = <<-EOT|    a|  EOT') }, { stored: { s: 'a\n' }, real: { s: 'a\n\n  ${b}\n' } }, { 'main.tf': a('s = <<-EOT|    a||      $${b}|  EOT') }],
  ['the branch that is taken', { 'main.tf': `variable "e" { default = "dev" }|${a('n = var.e == "prod" ? 1 : 1')}` }, N, { 'main.tf': `variable "e" { default = "dev" }|${a('n = var.e == "prod" ? 1 : 2')}` }],
  ['an override', { 'main.tf': a('n = 0'), 'override.tf': a('n = 1') }, N, { 'override.tf': a('n = 2') }],
  ["a root's default", { 'main.tf': READS_N }, N, { 'main.tf': READS_N.replace('1', '2') }],
  ['the var file that wins', { 'main.tf': READS_N, 'a.tfvars': 'n = 0', 'b.tfvars': 'n = 1', 'c.tfvars': 'm = 1' }, N, { 'b.tfvars': 'n = 2' }, { inEnvironment: ['n'] }],
  ["a workspace's var file, in place of a shared default", { 'main.tf': READS_N, 'a.tfvars': 'long = 0' }, N, { 'a.tfvars': 'long = 0|n    = 2' }, { shared: ['main.tf'] }],
  ['the same in JSON', { 'main.tf': READS_N, 'a.tfvars.json': '{|  "m": 0|}' }, N, { 'a.tfvars.json': '{|  "m": 0,|  "n": 2|}' }, { shared: ['main.tf'] }],
  ['keys in JSON', { 'main.tf': a('tags = var.t'), 'a.tfvars.json': '{ "t": {|  "A": "a",|  "B": "b"|} }' }, { stored: TAG.real, real: { tags: { A: '${z}' } } }, { 'a.tfvars.json': '{ "t": {|  "A": "${z}"|} }' }],
  ['arguments at any depth', { 'main.tf': call('m', 'k = 1'), 'm/main.tf': call('i', 'n = var.k'), 'm/i/main.tf': READS_N }, { ...N, address: 'module.m.module.i.x.a' }, { 'main.tf': call('m', 'k = 2') }, { shared: ['m/main.tf', 'm/i/main.tf'] }],
  ['an argument that the call leaves out', { 'main.tf': call('m', 'source = "m"'), 'm/main.tf': READS_N }, { ...N, ...IN_M }, { 'main.tf': call('m', 'source = "m"|  n      = 2') }],
  ["a key on top of a module's default", { 'main.tf': call('m', 'k = 1'), 'm/main.tf': `variable "t" { default = { A = "a" } }|${a('tags = merge({}, var.t)')}` }, { ...TAG, ...IN_M }, { 'main.tf': call('m', 'k = 1|  t = {|    A = "a"|    B = "b"|  }') }, { shared: ['m/main.tf'] }],
  ['each.value', { 'main.tf': a('for_each = { p = 1, q = 1 }|  n = each.value') }, { ...N, address: 'x.a["q"]', others: ['x.a["p"]'] }, { 'main.tf': a('for_each = { p = 1, q = 2 }|  n = each.value') }],
  ['a map that another block goes through for other fields', { 'main.tf': `${a('for_each = var.m|  n = each.value.n')}resource "x" "b" {|for_each = var.m|k = each.value.k|}`, 'a.tfvars': 'm = { p = { n = 1, k = 1 } }' }, { ...N, address: 'x.a["p"]' }, { 'a.tfvars': 'm = { p = { n = 2, k = 1 } }' }],
  ['count.index', { 'main.tf': a('n = var.l[count.index]'), 'a.tfvars': 'l = [1, 1]' }, { ...N, address: 'x.a[1]', others: ['x.a[0]'] }, { 'a.tfvars': 'l = [1, 2]' }],
  ["a module's each.value", { 'main.tf': call('m', 'for_each = { p = 1, q = 1 }|  n = each.value'), 'm/main.tf': READS_N }, { ...N, address: 'module.m["p"].x.a', others: ['module.m["q"].x.a'] }, { 'main.tf': call('m', 'for_each = { p = 2, q = 1 }|  n = each.value') }],
  ['its own part of a merge', { 'main.tf': a('tags = merge({ N = "n" }, local.tags)'), 'l.tf': COMMON }, TAG, { 'main.tf': a('tags = merge({ N = "n", B = "b" }, local.tags)') }],
  ['a shared key, overridden', { 'main.tf': a('tags = merge(local.tags, { N = "n" })'), 'l.tf': COMMON }, RETAG, { 'main.tf': a('tags = merge(local.tags, { N = "n", A = "z" })') }],
  ['a shared key that comes last', { 'main.tf': a('tags = merge({}, local.tags)'), 'l.tf': COMMON }, RETAG, { 'main.tf': a('tags = merge({}, local.tags, { A = "z" })') }],
  ['a shared map, wrapped', { 'main.tf': a('tags = local.tags'), 'l.tf': COMMON }, TAG, { 'main.tf': a('tags = merge(local.tags, { B = "b" })') }],
  ["a unit's inputs", { 'main.tf': READS_N, 'terragrunt.hcl': 'locals { n = 1 }|inputs = { n = local.n }' }, N, { 'terragrunt.hcl': 'locals { n = 2 }|inputs = { n = local.n }' }, { inEnvironment: ['n'] }],
  ['an input that a unit leaves out', { 'main.tf': READS_N, 'terragrunt.hcl': '# unit' }, N, { 'terragrunt.hcl': '# unit|inputs = {|  n = 2|}' }, { shared: ['main.tf'] }],
  ['one key, while another waits for an apply', { 'main.tf': a('tags = { A = "new" }') }, { ...TAG, wanted: { tags: { A: 'new' } } }, { 'main.tf': a('tags = { A = "new", B = "b" }') }],
  ['one item, while another waits for an apply', { 'main.tf': a('l = ["a", "new"]') }, { stored: { l: ['a'] }, real: { l: ['a', 'b'] }, wanted: { l: ['a', 'new'] } }, { 'main.tf': a('l = ["a", "new", "b"]') }],
  ['nothing that ignoreDrift covers', { 'main.tf': a('n = 1|  tags = { A = "a" }') }, { stored: { n: 1, ...TAG.stored }, real: { n: 2, ...TAG.real } }, {}, { ignoreDrift: ['*.tags.B', 'x.a.n'] }],
])('edits %s', async (_, files, drift, edited, setting = {}) => {
  expect(await proposed(lines(files), drift, setting)).toEqual({ files: lines(edited), declined: [] });
});

const NEW_IN_JSON = { stored: { p: '{"a":1}' }, real: { p: '{"a":1,"b":2}' } };
const rule = (port: number, from: string) => ({ rule: [{ from_port: port, to_port: port, from, note: from }] });

// prettier-ignore
test.each<[string, Files, Drift, string, Setting?]>([
  ['what is computed', { 'main.tf': a('n = y.b.n + 1') }, N, 'works it out at main.tf:2'],
  ['a template in a map', { 'main.tf': a('tags = merge({}, { A = "${y.b.id}-a" })') }, RETAG, 'works it out'],
  ['a variable with a reader that is switched off', { 'main.tf': `${READS_N}resource "x" "b" {|count = 0|n = var.n|}` }, N, 'var.n is also read at main.tf:7'],
  ["a reader of a module's output that is switched off", { 'main.tf': `${call('m', 'n = 1')}|resource "x" "b" {|count = 0|n = module.m.o|}`, 'm/main.tf': `${READS_N}output "o" { value = var.n }` }, { ...N, ...IN_M }, 'module.m is also read at main.tf:6. Give this one'],
  ['a literal of instances that a filter switches off', { 'main.tf': `${a('for_each = local.on|  n = 1')}locals { on = { for k, v in var.m : k => v if v.on } }` }, { ...N, address: 'x.a["p"]' }, 'all instances'],
  ['a policy document', { 'main.tf': a('p = data.aws_iam_policy_document.d.json'), 'iam.tf': '|data "aws_iam_policy_document" "d" {}' }, NEW_IN_JSON, 'data.aws_iam_policy_document.d at iam.tf:2. Edit that block'],
  ['JSON from a file', { 'main.tf': a('p = templatefile("p.json", {})') }, NEW_IN_JSON, 'the file that is read at main.tf:2'],
  ['a new order that would lose comments', { 'main.tf': a('l = [|"a", # first|"b",|]') }, { stored: { l: ['a', 'b'] }, real: { l: ['b', 'a'] } }, 'would lose the comments'],
  ["a secret's key under a new name", { 'main.tf': a('tags = { A = y.b.secret }') }, { stored: TAG.stored, real: { tags: { B: 'typed' } }, sensitive: { tags: { A: true } } }, 'sensitive'],
  ['a local that is read whole', { 'main.tf': `${a('n = local.l.n')}locals {|l = { n = 1 }|all = values(local.l)|}` }, N, 'local.l is also read'],
  ['a shared key that is gone', { 'main.tf': a('tags = local.tags'), 'l.tf': COMMON }, { stored: TAG.stored, real: { tags: {} } }, 'local.tags is also read'],
  ['a literal of several instances', { 'main.tf': a('n = 1') }, { ...N, address: 'x.a[0]', others: ['x.a[1]'] }, 'all instances of the block at main.tf:1'],
  ['an argument of several instances', { 'main.tf': call('m', 'n = 1'), 'm/main.tf': READS_N }, { ...N, address: 'module.m[0].x.a', others: ['module.m[1].x.b'] }, 'all instances'],
  ['a shared var file', { 'main.tf': READS_N, 'a.tfvars': 'n = 1' }, N, 'a.tfvars is shared', { shared: ['a.tfvars'] }],
  ['TF_VAR_', { 'main.tf': READS_N }, N, 'set by TF_VAR_n', { inEnvironment: ['n'] }],
  ['a leaf that both changed', { 'main.tf': a('n = 3') }, { ...N, wanted: { n: 3 } }, 'both by hand and in the code'],
  ['an item that both replaced', { 'main.tf': a('l = ["x", "c"]') }, { stored: { l: ['x', 'a'] }, real: { l: ['x', 'b'] }, wanted: { l: ['x', 'c'] } }, 'both by hand'],
  ['half of a rule', { 'main.tf': a('rule {|from_port = 1|to_port = 1|from = y.b.id|note = "a"|}') }, { stored: rule(1, 'a'), real: rule(1, 'b') }, 'works it out'],
  ['default tags', { 'main.tf': a('n = 1') }, { stored: { tags_all: { A: 'a' } }, real: { tags_all: {} } }, 'default_tags'],
  ['a marked value', { 'main.tf': a('n = 1') }, { ...N, sensitive: { n: true } }, 'sensitive'],
  ['a block with a marked flag', { 'main.tf': a('n = 1') }, { stored: { b: [] }, real: { b: [{ on: true }] }, sensitive: { b: [{ on: true }] } }, 'sensitive'],
  ["a secret's text", { 'main.tf': a('s = "a"') }, { stored: { s: 'a' }, real: { s: 'is hunter2' } }, 'sensitive', { secrets: ['hunter2'] }],
  ['a secret as a key', { 'main.tf': a('n = 1') }, { stored: { tags: {} }, real: { tags: { hunter2: 'a' } } }, 'sensitive', { secrets: ['hunter2'] }],
  ['a sensitive variable', { 'main.tf': `variable "t" { sensitive = true }|${a('tags = nonsensitive(var.t)|  n = var.t')}`, 'a.tfvars': 't = 1' }, N, 'sensitive'],
  ['a number that JSON has rounded', { 'main.tf': a('n = 1') }, { stored: { n: 1 }, real: { n: 2 ** 60 } }, 'too large'],
  ['--ignore of one instance', { 'main.tf': a('n = 1') }, { ...N, address: 'x.a[0]', others: ['x.a[1]'] }, 'under "ignoreDrift"', { ignore: true }],
  ['--ignore in a shared file', { 'main.tf': a('n = 1') }, N, 'main.tf is shared', { ignore: true, shared: ['main.tf'] }],
  ['--ignore of a list that waits for an apply', { 'main.tf': a('l = ["a", "new"]') }, { stored: { l: ['a'] }, real: { l: ['a', 'b'] }, wanted: { l: ['a', 'new'] } }, 'would also hide', { ignore: true }],
])('declines %s', async (_, files, drift, why, setting = {}) => {
  const { files: edited, declined } = await proposed(lines(files), drift, setting);
  expect([edited, unique(declined)]).toEqual([{}, [expect.stringContaining(why)]]);
});

test('a block that is gone stays if the code has given it a value that is not known yet', async () => {
  const plan = planWith({ stored: rule(1, 'a'), real: { rule: [] } });
  plan.resource_changes[0]!.change.after_unknown = { rule: [{ from: true }] };
  const files = lines({ 'main.tf': a('rule {|from_port = 1|to_port = 1|from = y.new.id|note = "a"|}') });
  expect(propose(await situationOf(files, plan))).toMatchObject({
    proposals: [],
    declined: [{ why: expect.stringContaining('waits for an apply') }],
  });
});
