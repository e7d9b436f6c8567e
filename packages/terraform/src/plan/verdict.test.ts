import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { describe, expect, test } from '@jest/globals';
import { withUpgradeCauses } from './changes.ts';
import { parsePlan, readPlanFile } from './plan-json.ts';
import type { PlannedChange } from './report.ts';
import { judgePlan } from './verdict.ts';

const fixture = (name: string) => fileURLToPath(new URL(`fixtures/${name}`, import.meta.url));
const judge = (name: string) => judgePlan(readPlanFile(fixture(name)));
const judgeJson = (plan: object) =>
  judgePlan(parsePlan(JSON.stringify({ format_version: '1.2', planned_values: {}, ...plan }), 'plan.json'));

const rows = readFileSync(fixture('expected.tsv'), 'utf8')
  .trim()
  .split('\n')
  .slice(1)
  .map((line) => line.split('\t'))
  .map(([file = '', , , verdict, cause]) => ({ file, verdict, cause }));

describe('real plans', () => {
  test.each(rows.filter(({ verdict }) => verdict !== 'any'))('$file is $verdict', ({ file, verdict }) => {
    expect(judge(file).verdict).toBe(verdict);
  });

  test.each(rows.filter(({ cause }) => cause))('$file is $cause', ({ file, cause }) => {
    expect(new Set(judge(file).changes.map((change) => change.cause))).toEqual(new Set([cause]));
  });

  test('no value survives, but for instance keys', () => {
    expect(readFileSync(fixture('tofu/secrets.json'), 'utf8')).toContain('SECRET_');
    const published = JSON.stringify(rows.map(({ file }) => judge(file)));
    expect(published.replace(/terraform_data\.e\[.*?\]/g, '')).not.toContain('SECRET_');
  });

  test.each([
    ['moved-only', { action: 'move', previousAddress: expect.any(String) }],
    ['import-only', { action: 'import' }],
    ['removed-forget', { action: 'forget' }],
    ['tainted', { action: 'replace' }],
    ['data-deferred-read', { action: 'read' }],
    ['action-invoke', { action: 'invoke', address: 'action.local_command.c' }],
    ['output-only', { action: 'update', address: expect.stringMatching(/^output\./), attributes: [] }],
    ['sensitivity-only', { action: 'update', attributes: expect.arrayContaining(['input']) }],
    ['unapplied-update', { action: 'update', attributes: ['input', 'output'] }],
    ['provider-upgrade-head', { replacedBy: ['directory_permission', 'file_permission'] }],
  ])('%s lists its change', (name, change) => {
    expect(judge(`terraform/${name}.json`).changes).toContainEqual(expect.objectContaining(change));
  });
});

describe('causes', () => {
  const address = 'module.a["x]."].aws_vpc.b[0]';
  const update = (change: object) => [{ address, change: { actions: ['update'], ...change } }];
  const resource_changes = update({ before: { tags: { SECRET: '1' } }, after: { tags: { SECRET: '2' } } });

  test.each([
    [{ tags: null }, { tags: {} }, 'unapplied'],
    [{ tags: { a: '1' } }, { tags: { a: '1' } }, 'unapplied'],
    [{ tags: null }, { tags: { a: '' } }, 'manual'],
    [{ open: false }, { open: true }, 'manual'],
  ])('a refresh from %j to %j is %s', (before, after, cause) => {
    const { changes } = judgeJson({ resource_changes, resource_drift: update({ before, after }) });
    expect(changes).toEqual([{ address, action: 'update', attributes: ['tags'], changedPaths: ['tags'], cause }]);
  });

  test.each([
    [{ rule: [{ at: {} }] }, 'perpetual'],
    [{ rule: [{ at: { references: ['var.at'] } }] }, 'unapplied'],
    [{ rule: [{}] }, 'unapplied'],
  ])('an unknown set by %j in a module is %s', (expressions, cause) => {
    const { changes } = judgeJson({
      resource_changes: update({ before: {}, after: {}, after_unknown: { rule: [{ at: true }] } }),
      configuration: {
        root_module: { module_calls: { a: { module: { resources: [{ address: 'aws_vpc.b', expressions }] } } } },
      },
    });
    expect(changes[0]?.cause).toBe(cause);
  });

  test('a new address, action or attribute is the upgrade', () => {
    const drift: PlannedChange = { address: 'a.a', action: 'update', attributes: ['x', 'y'], cause: 'manual' };
    const variants: Partial<PlannedChange>[] = [
      { attributes: ['x'] },
      { address: 'a.b' },
      { action: 'replace' },
      { attributes: ['x', 'z'] },
    ];
    const changes = withUpgradeCauses(
      variants.map((variant) => ({ ...drift, ...variant })),
      [drift],
    );
    expect(changes.map(({ cause }) => cause)).toEqual(['manual', 'upgrade', 'upgrade', 'upgrade']);
  });
});

test.each(['prototype', 'constructor', '__proto__'])('the change of an output called %s counts', (name) => {
  expect(judgeJson({ output_changes: { [name]: { actions: ['update'] } } })).toMatchObject({
    verdict: 'changes',
    changes: [{ address: `output.${name}` }],
  });
});

test("OpenTofu's opening of an ephemeral resource is no change", () => {
  expect(judge('tofu/ephemeral.json')).toMatchObject({ verdict: 'no-changes', changes: [] });
});

test('format 0.1, whose state leaves modules and keys out of addresses, can be complete', () => {
  const resources = [{ address: 'aws_vpc.b', mode: 'managed', index: 0 }];
  const { verdict } = judgeJson({
    format_version: '0.1',
    resource_changes: [{ address: 'module.a.aws_vpc.b[0]', change: { actions: ['no-op'] } }],
    prior_state: { values: { root_module: { child_modules: [{ address: 'module.a', resources }] } } },
  });
  expect(verdict).toBe('no-changes');
});

describe('what is not a plan', () => {
  const plan = readFileSync(fixture('terraform/secrets.json'), 'utf8');

  test.each([
    ['is empty', ' \n'],
    ['binary plan', 'PK\x03\x04SECRET'],
    ['UTF-16', Buffer.from(`\uFEFF${plan}`, 'utf16le').toString()],
    ['log lines', '{"@level":"info","@message":"SECRET"}\n{"@level":"info"}\n'],
    ['log lines', '{"@level":"info","@message":"SECRET"}\n'],
    ['cut short', plan.slice(0, plan.indexOf('SECRET_') + 8)],
    ['wrapper', `[command]/bin/terraform-bin show -json\n${plan}`],
    ['not JSON', 'Terraform will perform SECRET'],
    ['a state', '{"version":4,"lineage":"SECRET"}'],
    ['a state', '{"format_version":"1.0","values":{"outputs":"SECRET"}}'],
    ['a state', '{"format_version":"1.0"}'],
    ['not a plan', '["SECRET"]'],
    ['formats 0.1 to 1.x', '{"format_version":"2.0","planned_values":{}}'],
    [
      '"resource_changes" is not',
      '{"format_version":"1.2","resource_changes":[{"address":"a","change":{"actions":["SECRET"]}}]}',
    ],
    ['200 levels', '['.repeat(100_000)],
  ])('says "%s" without quoting the file', (cause, text) => {
    expect(() => parsePlan(text, 'plan.json')).toThrow(cause);
    expect(() => parsePlan(text, 'plan.json')).not.toThrow('SECRET');
  });

  test('a byte order mark, CRLF and brackets in strings make no difference', () => {
    const pretty = JSON.stringify({ ...JSON.parse(plan), note: `\\"${'['.repeat(300)}` }, null, '\t');
    expect(judgePlan(parsePlan(`\uFEFF${pretty.replaceAll('\n', '\r\n')}`, 'plan.json'))).toEqual(
      judge('terraform/secrets.json'),
    );
  });
});
