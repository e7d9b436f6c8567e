import { readFileSync } from 'node:fs';
import { describe, expect, test } from '@jest/globals';
import { resourceMatcher } from '../../addresses/patterns.ts';
import { withoutInstanceKeys } from '../../addresses/resources.ts';
import { splitReference } from '../edits/facts.ts';
import { originOf } from '../edits/operations.ts';
import { shippedRecipes } from './load.ts';

// The names that the real module declares, at the last release of each major.
const NAMES = JSON.parse(readFileSync(new URL('fixtures/eks-names.json', import.meta.url), 'utf8'));
const inputs = (major) => NAMES[major].inputs.split(' ');
const resources = (major) => NAMES[major].resources.split(' ');
const first = (path) => path.split('.')[0];
const missing = (names, known) => names.map(first).filter((name) => !known.includes(name));

// The keys of an entry are the inputs of its submodule. Add-ons have none, nor had the entries of version 17.
const SUBMODULES = {
  node_groups: 'eks_managed_node_group',
  eks_managed_node_groups: 'eks_managed_node_group',
  self_managed_node_groups: 'self_managed_node_group',
  fargate_profiles: 'fargate_profile',
};
const keys = (major, map) => NAMES[major].submodules[SUBMODULES[map]]?.split(' ');

describe.each(shippedRecipes())('$name', (recipe) => {
  const [old, now] = [recipe.major - 1, recipe.major];
  const either = [...inputs(old), ...inputs(now)];
  const rules = [...recipe.edits, ...recipe.keep];
  const tests = rules.flatMap((rule) => [...(rule.if ?? []), ...rule.unless]);
  const origins = rules.flatMap(({ set }) => Object.values(set).map(originOf));
  const ofCall = rules.filter(({ each }) => each.length === 0);
  const renames = [recipe.inputs, ...ofCall].flatMap(({ rename = {} }) => Object.entries(rename));
  const taken = (rule) => [...Object.keys(rule.rename ?? {}), ...(rule.remove ?? []), ...(rule.rework ?? [])];
  const given = (rule) => [...Object.values(rule.rename ?? {}), ...Object.keys({ ...rule.set, ...rule.toMap })];

  test('takes away only inputs that the old version has and the new one lacks', () => {
    const names = [...Object.keys({ ...recipe.inputs.rename, ...recipe.inputs.rework }), ...ofCall.flatMap(taken)];
    const gone = missing(inputs(old), inputs(now));
    expect(missing(names, gone)).toEqual([]);
  });

  test('writes and advises only inputs that the new version has', () => {
    const names = [
      ...Object.values(recipe.inputs.rename),
      ...Object.keys(recipe.inputs.add),
      ...ofCall.flatMap(given),
      ...recipe.adopt.map(({ keysOf }) => keysOf),
      ...recipe.guard.map(({ input }) => input),
    ];
    expect(missing(names, inputs(now))).toEqual([]);
  });

  test('reads only inputs that either version has', () => {
    const names = [
      ...[...tests, ...origins].flatMap(({ input }) => input ?? []),
      ...rules.flatMap(({ each }) => each),
      ...ofCall.flatMap(({ replace = {}, unwrap = [] }) => [...Object.keys(replace), ...unwrap]),
      ...Object.entries(recipe.inputs.defaults).flat(),
    ];
    expect(missing(names, either)).toEqual([]);
  });

  test("writes, reads and takes away the submodules' own keys", () => {
    const unknown = rules.flatMap((rule) =>
      rule.each.flatMap((map) => {
        const read = [...(rule.if ?? []), ...rule.unless].flatMap(({ key }) => key ?? []);
        const [before, after] = [keys(old, map), keys(now, map)];
        return [
          ...(after ? missing([...given(rule), ...(rule.merge ?? [])], after) : []),
          ...(after ? missing(read, [...(before ?? rules.flatMap(taken)), ...after]) : []),
          ...(before ? missing(taken(rule), before) : []),
          ...(rule.rework ?? []).filter((name) => after?.includes(name)),
        ];
      }),
    );
    expect(unknown).toEqual([]);
  });

  test('names only addresses that are declared', () => {
    const undeclared = (patterns, declared) =>
      patterns.filter((pattern) => !declared.some(resourceMatcher([withoutInstanceKeys(pattern)])));
    const moves = [...recipe.move, ...recipe.keep];
    const before = [...moves.map(({ from }) => from), ...recipe.forget, ...recipe.forgetDeclared];
    const after = [...[...moves, ...recipe.adopt].map(({ to }) => to), ...recipe.forgetDeclared, ...recipe.protect];
    const references = [...tests, ...origins].flatMap(({ state, sameAs }) => [state ?? [], sameAs ?? []].flat());
    const read = references.map((reference) => splitReference(reference).address);
    expect(undeclared(before, resources(old))).toEqual([]);
    expect(undeclared([...after, ...recipe.guard.map(({ resource }) => resource)], resources(now))).toEqual([]);
    // The list leaves out the key, which another module makes.
    expect(undeclared(read, [...resources(old), ...resources(now), 'module.kms.aws_kms_key.this'])).toEqual([]);
    // Terraform refuses to remove what is still declared.
    expect(undeclared(recipe.forget, resources(now))).toEqual(recipe.forget);
  });

  if (now !== 21) return;

  test('renames every input that only loses "cluster_"', () => {
    const short = (name) => name.replace('cluster_', '').replace(/^version$/, 'kubernetes_version');
    const renamed = missing(inputs(old), inputs(now)).filter((name) => inputs(now).includes(short(name)));
    expect(Object.fromEntries(renames)).toEqual(Object.fromEntries(renamed.map((name) => [name, short(name)])));
    expect(renamed).toHaveLength(34);
  });

  test('deals with every input and key that is dropped', () => {
    const dealtWith = [
      ...renames.map(([name]) => name),
      ...Object.keys(recipe.inputs.rework),
      ...ofCall.flatMap(taken),
    ];
    expect(missing(inputs(old), [...inputs(now), ...dealtWith])).toEqual([]);
    for (const map of Object.keys(recipe.inputs.defaults)) {
      const inEntries = rules.filter(({ each }) => each.includes(map)).flatMap(taken);
      expect(missing(keys(old, map), [...keys(now, map), ...inEntries])).toEqual([]);
    }
  });
});
