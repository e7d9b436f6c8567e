import { fileURLToPath } from 'node:url';
import { describe, expect, test } from '@jest/globals';
import type { Disclosure } from './details.ts';
import { withoutIgnoredDrift } from './ignore-drift.ts';
import { parsePlan, readPlanFile } from './plan-json.ts';
import { judgePlan } from './verdict.ts';

const SHOW = { showValues: true };
const changesIn = (name: string, disclosure: Disclosure) =>
  judgePlan(readPlanFile(fileURLToPath(new URL(`fixtures/${name}`, import.meta.url))), disclosure).changes;

function updated(change: object, disclosure: Disclosure = SHOW, rest: object = {}) {
  const resource_changes = [{ address: 'a.a', change: { actions: ['update'], ...change } }];
  const text = JSON.stringify({ format_version: '1.2', resource_changes, ...rest });
  return judgePlan(parsePlan(text, 'plan.json'), disclosure).changes;
}
const lines = ([change]: ReturnType<typeof updated>) =>
  change?.values?.map(({ path, before = '-', after = '-' }) => `${path}: ${before} > ${after}`);

describe('values', () => {
  test('on the AWS provider they go down to the rule, the tag and the action of a policy', () => {
    expect(
      changesIn('aws/by-hand.json', SHOW)
        .slice(1, 5)
        .flatMap((change) => lines([change])),
    ).toEqual([
      'assume_role_policy.Statement[0].Action: "sts:TagSession" > -',
      'ingress: port 22 from 0.0.0.0/0 > -',
      'tags.CostCenter: "42" > "1"',
      'description: (sensitive) > (sensitive)',
      'value: (sensitive) > (sensitive)',
    ]);
  });

  test.each([
    [{ a: ['x', 'y'] }, { a: ['y', 'x'] }, ['a: ["x", "y"] > ["y", "x"]']],
    [{ a: ['x', 'y'] }, { a: ['y', 'z'] }, ['a: "x" > -', 'a: - > "z"']],
    [{ a: [{ on: true, b: '' }] }, { a: [{ on: false, b: null }] }, ['a[0].on: true > false']],
    [{ tags: { 'a b': '', constructor: 'c' } }, { tags: null }, ['tags["a b"]: "" > -', 'tags.constructor: "c" > -']],
    [{ a: '{"b": 1, "c": 2}' }, { a: '{"c":2,"b":3}' }, ['a.b: 1 > 3']],
    [{ a: '[not JSON' }, { a: 'two\nlines' }, ['a: "[not JSON" > "two\\nlines"']],
    [
      { egress: [{ from_port: 0, to_port: 0, protocol: '-1', cidr_blocks: ['0.0.0.0/0'], self: false }] },
      { egress: [{ from_port: 1, to_port: 9, protocol: 'udp', self: true }] },
      ['egress: all ports to 0.0.0.0/0 > -', 'egress: - > ports 1-9 { protocol = "udp", self = true }'],
    ],
  ])('from %j to %j', (before, after, expected) => expect(lines(updated({ before, after }))).toEqual(expected));

  test('they are bounded in length and number, and a long text is shown where it differs', () => {
    const long = (end: string) => ({ a: `${'x'.repeat(5000)}${end}${'y'.repeat(5000)}` });
    const [value] = updated({ before: long('OLD'), after: long('NEW') })[0]!.values!;
    expect(value).toEqual({
      path: 'a',
      before: expect.stringMatching(/^….{40}OLDy{155}…$/),
      after: expect.any(String),
    });

    const change = { actions: ['update'], before: {}, after: { a: [...Array(50).keys()] } };
    const resource_changes = [...Array(30).keys()].map((index) => ({ address: `a.a[${index}]`, change }));
    const changes = updated({}, SHOW, { resource_changes });
    expect(changes.flatMap(({ values = [] }) => values)).toHaveLength(200);
    expect(changes[0]).toMatchObject({ values: { length: 20 }, moreValues: 30 });
  });
});

describe('secrets', () => {
  test.each(['aws/by-hand.json', 'terraform/secrets.json', 'tofu/secrets.json'])('none of %s is shown', (name) => {
    const shown = JSON.stringify(changesIn(name, SHOW).map(({ values }) => values));
    expect(shown).toContain('(sensitive)');
    expect(shown).not.toMatch(/PLANTED|SECRET_/);
  });

  test('nor is one from another state, one typed by hand, the old value of one, or one that is encoded', () => {
    const changes = changesIn('aws-mixed/plan.json', { ...SHOW, secrets: ['PLANTEDnew(2)&x'] });
    expect(JSON.stringify(changes)).not.toMatch(/PLANTED|H4sI|IyEv/);
    expect(lines(changes)).toEqual(
      expect.arrayContaining([
        'container_definitions[0].environment: { name = "LEVEL", value = "l1" } > -',
        'container_definitions[0].image: "app:1" > "app:2"',
      ]),
    );
    expect(changes.find(({ partlyUnapplied }) => partlyUnapplied)?.values).toEqual([
      { path: 'ingress', before: 'port 22 from 0.0.0.0/0' },
      { path: 'ingress', after: 'port 443 from 10.0.0.0/8', unapplied: true },
    ]);
  });

  test.each([
    [{ dbPassword: 'hunter2' }, false],
    [{ a: 'Server=db;Pwd=hunter2;' }, false],
    [{ a: 'export API_KEY="hunter2"' }, false],
    [{ a: 'auth:\n  password: hunter2' }, false],
    [{ a: 'redis://:hunter2@host' }, false],
    [{ bypass: 'hunter2', secret_name: 'hunter2' }, true],
    [{ secret: 'arn:aws:secretsmanager:r:1:secret:hunter2' }, true],
    [{ a: 'https://host:443/hunter2/averylongpathofplainwords?by=a@b' }, true],
  ])('with no mark, whether %j is shown is %s', (after, isShown) =>
    expect(JSON.stringify(updated({ before: {}, after })).includes('hunter2')).toBe(isShown),
  );

  test('what is destroyed shows no value, since its secrets may have left the code with it', () => {
    expect(updated({ actions: ['delete'], before: { a: 'hunter2' } })[0]?.values).toBeUndefined();
  });

  const SECRET = 'hunter2 "q"&';
  const variable = {
    variables: { a: { value: SECRET } },
    configuration: { root_module: { variables: { a: { sensitive: true } } } },
  };
  test.each([
    ['within text', `postgres://u:${SECRET}@host`],
    ['in JSON', JSON.stringify({ a: [{ b: SECRET }] })],
    ['as JSON escapes it, in other text', `echo ${JSON.stringify(SECRET)}`],
    ['in an address', `https://host/?a=${encodeURIComponent(SECRET)}`],
    ['as urlencode escapes it', 'https://host/?a=hunter2+%22q%22%26'],
    ['as a key', { [SECRET]: 1 }],
    ['as a key of an item', [{ [SECRET]: 1 }]],
    ['past the cut', `${'x'.repeat(190)}${SECRET}`],
    ['in a rule', [{ from_port: 1, to_port: 1, description: SECRET }]],
  ])('an unmarked copy is hidden %s', (_, a) => {
    const change = { before: { a: null }, after: { a } };
    const holds = (changes: unknown) => /hunter2|aHVudGVy/.test(JSON.stringify(changes));
    expect([holds(updated(change)), holds(updated(change, SHOW, variable))]).toEqual([true, false]);
  });

  const resources = [
    { address: 'data.b.b', mode: 'data', values: { v: '{"pw":"hunter2"}' }, sensitive_values: { v: true } },
  ];
  const call = { expressions: { a: { constant_value: 'hunter2' } }, module: { variables: { a: { sensitive: true } } } };
  test.each([
    ['in the JSON of a data source', { prior_state: { values: { root_module: { child_modules: [{ resources }] } } } }],
    ["a module's argument", { configuration: { root_module: { module_calls: { m: call } } } }],
    ['an output', { output_changes: { o: { actions: ['no-op'], after: 'hunter2', after_sensitive: true } } }],
  ])('a secret is known from %s', (_, rest) => {
    const change = { before: { a: 'hunter1', b: 1 }, after: { a: 'hunter2', b: 2 } };
    expect(lines(updated(change, SHOW, rest))).toEqual(['a: (sensitive) > (sensitive)', 'b: 1 > 2']);
  });

  test('the keys of a sensitive map are hidden, and so is an item that has moved away from its mark', () => {
    const change = {
      before: { map: { key: 'x' }, list: [{ name: 'new', v: 'by hand' }] },
      after: { map: { other: 'y' }, list: [{ n: 'a' }, { n: 'b', v: 'marked' }] },
      after_sensitive: { map: true, list: [{}, { v: true }] },
    };
    expect(lines(updated(change))?.slice(0, 2)).toEqual([
      'map: (sensitive) > (sensitive)',
      'list: { name = "new", v = (sensitive) } > -',
    ]);
  });
});

describe('ignoreDrift with nested keys', () => {
  const left = (pattern: string, before: object, after: object, rest: object = {}) => {
    const changes = updated({ before, after, ...rest }, { ignoreDrift: [pattern] });
    return withoutIgnoredDrift(changes, [pattern]).flatMap(({ attributes }) => attributes);
  };
  const tagged = (tags: object) => ({ tags, tags_all: { ...tags, Team: 'web' } });

  test('the report holds the finding, and no key or value', () => {
    const changes = changesIn('aws/by-hand.json', { ignoreDrift: ['*.tags.CostCenter'] });
    expect(changes[3]).toMatchObject({ attributes: ['tags', 'tags_all'], ignoredAttributes: ['tags', 'tags_all'] });
    expect(JSON.stringify(changes)).not.toMatch(/CostCenter|42/);
    expect(withoutIgnoredDrift(changes)).toEqual(changes.toSpliced(3, 1));
  });

  test.each(['*.tags.Cost.Center', 'a.a.tags["Cost.Center"]', '*.tags.Cost*', '*.tags.*', '*.tags'])(
    '%s covers the tag, in tags_all too',
    (pattern) => expect(left(pattern, tagged({ 'Cost.Center': '1' }), tagged({}))).toEqual([]),
  );

  test.each(['*.tags.Cost', 'b.*.tags.Name', '*.Name', '*.tags.name'])('%s does not', (pattern) =>
    expect(left(pattern, tagged({ Name: '1' }), tagged({}))).toEqual(['tags', 'tags_all']),
  );

  test('another key still counts, even an empty one', () => {
    expect(left('*.tags.A', tagged({ A: '1', B: '' }), tagged({}))).toEqual(['tags', 'tags_all']);
  });

  test('tags_all follows tags where it is unknown', () => {
    expect(left('*.tags.A', tagged({ A: '1' }), { tags: {} }, { after_unknown: { tags_all: true } })).toEqual([]);
  });

  test.each(['*.scaling.size', '*.scaling[0].size', '*.scaling[*].size'])('%s reaches into a block', (pattern) => {
    const [before, after] = [1, 2].map((size) => ({ scaling: [{ size, max: 9 }] }));
    expect(left(pattern, before!, after!)).toEqual([]);
    expect(left(pattern, before!, { scaling: [{ size: 2, max: 8 }] })).toEqual(['scaling']);
  });

  test("a module's name does not spell out an attribute of that name", () => {
    const change = { actions: ['update'], before: { ingress: [{ name: 1 }] }, after: { ingress: [{ name: 2 }] } };
    const resource_changes = [{ address: 'module.ingress.a.a', change }];
    expect(updated({}, { ignoreDrift: ['module.ingress.*.name'] }, { resource_changes })[0]).not.toHaveProperty(
      'ignoredAttributes',
    );
  });

  test('what has known changes of its own is not ignored with what it follows from', () => {
    const changes = changesIn('aws-mixed/plan.json', {});
    const kept = withoutIgnoredDrift(changes, ['aws_security_group.gone']);
    expect(changes.filter((each) => !kept.includes(each)).map(({ address }) => address)).toEqual([
      'aws_security_group.gone',
      'terraform_data.waits',
    ]);
    const passesOn = { address: 'b.b', action: 'update' as const, attributes: ['n'], follows: [changes[0]!.address] };
    expect(withoutIgnoredDrift([changes[0]!, passesOn], passesOn.follows)).toEqual([passesOn]);
  });

  test('what follows from ignored drift alone is ignored with it', () => {
    const addresses = withoutIgnoredDrift(changesIn('aws/by-hand.json', {}), ['aws_dynamodb_table.*']);
    expect(addresses.filter(({ follows }) => follows).map(({ address }) => address)).toEqual(['output.delay']);
  });
});
