import { fileURLToPath } from 'node:url';
import { describe, expect, test } from '@jest/globals';
import { lacksQuotes, looksLikeList, resourceMatcher } from '../../addresses/patterns.ts';
import { readPlanFile } from '../../plan/plan-json.ts';
import { judgePlan } from '../../plan/verdict.ts';
import { guardPlan } from './guard.ts';
import { loadRecipe, parseRecipe } from './load.ts';

test.each([
  ['a_b.c[0]', 'a_b.c[0]', true],
  ['a_b.c[0]', 'a_b.c0', false],
  ['a_b.c[0]', 'a_b.c[1]', false],
  ['a_b.c', 'a_b.c["x.y"]', true],
  ['a_b.c', 'a_b.cd', false],
  ['a_b.c', 'module.m.a_b.c', false],
  ['module.m', 'module.m["k"].module.n.a_b.c', true],
  ['module.m', 'module.mm.a_b.c', false],
  ['module.m.a_b.c', 'module.m[1].a_b.c[0]', true],
  ['module.m.a_b.c[0]', 'module.m["k"].a_b.c[0]', true],
  ['module.m.a_b.c[0]', 'module.m["k"].a_b.c[1]', false],
  ['module.m[0]', 'module.m[1].a_b.c', false],
  ['module.*.a_b.c[*]', 'module.m.module.n.a_b.c[3]', true],
  ['a_b', 'module.m["x.y"].module.module.a_b.c', true],
  ['a_b.*', 'module.m.a_b.c', true],
  ['a_*', 'module.m.a_b.c', true],
  ['a_b', 'module.a_b.x_y.c', false],
  ['a_b', 'x_y.c["module.m.a_b.c"]', false],
  ['a_b', 'data.a_b.c', false],
])('%s against %s is %s', (pattern, address, matches) => {
  expect(resourceMatcher([pattern])(address)).toBe(matches);
});

test('a pattern that can match nothing is told from one that can', () => {
  const lists = ['- a_b', '"a_b"', "'a_b'", '["a_b"]', 'a_b c_d', 'a_* c_d', 'a_b.c[0] # why', '# why'];
  const sound = ['*', 'a_b.c[0]', 'a_b.c[*]', 'a_b.c["x y"]', 'a_b.c["x *', '*x y"]', 'module.m["[k]"].a_b.c'];
  expect([...lists, ...sound].filter(looksLikeList)).toEqual(lists);
  expect(['a_b.c[main]', ...sound].filter(lacksQuotes)).toEqual(['a_b.c[main]']);
});

describe('a recipe reaches outside its call', () => {
  const recipes = [{ recipe: loadRecipe('terraform-aws-eks-18', '.'), calls: ['module.eks'] }];
  const change = (action, address, previousAddress?) => ({
    action,
    address,
    previousAddress,
    attributes: [],
    createdAgainAs: [],
  });
  const found = (...changes) =>
    guardPlan({ verdict: 'changes', changes }, { recipes }).violations.map(({ address }) => address);
  const cluster = (call) => `${call}.aws_eks_cluster.this[0]`;

  test('for what is moved out of it and deleted', () => {
    expect(found(change('delete', cluster('module.typo'), cluster('module.eks')))).toEqual([cluster('module.typo')]);
  });

  test('for its former name, but only if it is built from nothing', () => {
    const old = cluster('module.app["a"].module.old');
    const deletions = [change('delete', old), change('delete', 'module.dns.aws_route53_zone.this')];
    expect(found(...deletions, change('create', cluster('module.eks')))).toEqual([old]);
    expect(found(...deletions, change('update', cluster('module.eks')))).toEqual([]);
  });

  test('for an add-on that should have moved in', () => {
    const changes = [change('delete', 'aws_eks_addon.cni'), change('create', 'module.eks.aws_eks_addon.this["cni"]')];
    expect(found(change('update', cluster('module.eks')), ...changes)).toEqual(['aws_eks_addon.cni']);
  });
});

describe.each(['terraform', 'tofu'])('plans of %s', (tool) => {
  const read = (name) =>
    readPlanFile(fileURLToPath(new URL(`../../plan/fixtures/${tool}/${name}.json`, import.meta.url)));
  const found = (plan, rules) =>
    guardPlan(judgePlan(plan), rules).violations.map(({ action, address }) => `${action} ${address}`.trim());
  const recipe = parseRecipe(
    `{ format: 1, sources: ['acme/eks/null'], major: 18, forget: ['terraform_data.workers', 'module.ng'],
       move: [{ from: 'terraform_data.cluster[0]', to: 'terraform_data.this[0]' }], expect: ['move terraform_data.this[0]'] }`,
    'eks.json5',
  );
  const rules = { recipes: [{ recipe, calls: ['module.eks'] }] };

  test.each(['module-major-migrated', 'module-major-after-apply', 'removed-forget', 'moved-only', 'import-only'])(
    '%s deletes nothing',
    (name) => expect(found(read(name), { ...rules, protect: ['*'] })).toEqual([]),
  );

  test.each([
    ['module-major-unguarded', 'delete module.eks.terraform_data.cluster[0]'],
    ['module-moved-typo-from', 'delete module.eks.terraform_data.cluster[0]'],
    ['module-moved-typo-to', 'delete module.eks.terraform_data.typo[0]'],
  ])('%s loses the cluster', (name, deletion) => {
    expect(found(read(name), rules)).toEqual(
      expect.arrayContaining([deletion, 'move module.eks.terraform_data.this[0]']),
    );
  });

  test('an errored plan fails, and so does a partial one with changes', () => {
    expect(found(read('errored'), { protect: ['none'] })).toEqual(['error']);
    expect(found({ ...read('unapplied-update'), complete: false }, { protect: ['none'] })).toEqual(['incomplete']);
  });

  test('expect takes an action, or any change', () => {
    const expected = [
      'import random_integer',
      'forget module.eks.module.ng',
      'terraform_data',
      'create terraform_data',
      'a_b.c',
    ];
    expect(found(read('module-major-migrated'), { expect: expected })).toEqual([
      'create terraform_data',
      'change a_b.c',
    ]);
  });

  test('a move is due in each instance that held the resource, and in no other', () => {
    const change = (key, action, name, more = {}) => ({
      address: `module.eks["${key}"].terraform_data.${name}[0]`,
      action,
      attributes: [],
      ...more,
    });
    const changes = [
      change('moved', 'update', 'this', { previousAddress: 'module.eks["moved"].terraform_data.cluster[0]' }),
      change('new', 'create', 'this'),
      change('dropped', 'forget', 'cluster'),
    ];
    expect(guardPlan({ verdict: 'changes', changes }, rules).violations).toMatchObject([
      { action: 'move', address: 'module.eks["dropped"].terraform_data.this[0]' },
    ]);
  });
});
