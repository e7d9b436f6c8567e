import { expect, test } from '@jest/globals';
import { Git } from '#core/git';
import { shippedRecipes } from '#terraform/migrate/recipes/load';
import { Repo } from '#test/rig/repo';
import { earlierTrees } from './earlier-trees.ts';
import { choose, earlierFinder } from './upgrades.ts';

const EKS = 'terraform-aws-modules/eks/aws';
const shipped = shippedRecipes();
const release = (version, source = 'acme/queue/aws') => ({ address: 'module.m', source, version });

function choice(source, from, to, criteria = {}) {
  const upgrade = { call: release(to, source), before: from && release(from, source) };
  const chosen = choose(upgrade, { recipe: undefined, shipped, forks: [], named: false, ...criteria });
  return chosen && ('refusal' in chosen ? chosen.refusal : (chosen.jump ?? chosen.recipe?.name ?? 'no recipe'));
}

test.each([
  [EKS, '18.31.2', '~> 19.0', 'terraform-aws-eks-19'],
  [EKS, '20.0.0', '~> 21', 'terraform-aws-eks-21'],
  [EKS, '17.24.0', '19.0.0', expect.stringContaining('Set it to "~> 18.0" first')],
  [EKS, '17.24.0', '~> 18', expect.stringContaining('from version 17 to 21')],
  [EKS, '14.0.0', '16.0.0', 'no recipe'],
  [EKS, undefined, '19.0.0', undefined],
  ['acme/queue/aws', '1.0.0', '3.0.0', 'no recipe'],
  ['acme/queue/aws', '>= 1.0', '>= 1.1', undefined],
  ['acme/queue/aws', '0.9.1', '0.10.0', 'no recipe'],
  ['acme/queue/aws', '~> 0.3.0', '~> 0.4.0', 'no recipe'],
  ['acme/queue/aws', '~> 0.3', '~> 0.4', undefined],
  ['acme/queue/aws', '0.3.0', '0.3.1', undefined],
])('%s from %s to %s', (source, from, to, expected) => {
  expect(choice(source, from, to)).toEqual(expected);
});

test('a named recipe needs no old version, and goes on after a jump', () => {
  const recipe = shipped.find(({ major }) => major === 19);
  expect(choice(EKS, undefined, '19.0.0', { recipe })).toBe('terraform-aws-eks-19');
  expect(choice(EKS, '17.0.0', '19.0.0', { recipe })).toContain('Go on only if 18 is applied');
  expect(choice(EKS, '18.0.0', '~> 19', { recipe })).toContain('Set it to "~> 19.0"');
});

test('the remedy for a jump fits a git source', () => {
  const at = (ref) => release(undefined, `github.com/terraform-aws-modules/terraform-aws-eks?ref=${ref}`);
  const { refusal } = choose({ before: at('v17.0.0'), call: at('v19.0.0') }, { shipped, forks: [] });
  expect(refusal).toContain('Set it to a release of version 18 first');
});

test('finds the old version of a raise that is uncommitted, or some commits back on a branch', async () => {
  const code = (version) => ({
    'app/main.tf': `module "m" {\n  source = "acme/queue/aws"\n  version = "${version}"\n}\n`,
  });
  const repo = Repo.create(code('1.0.0'));
  const oldVersion = async (version) => {
    const trees = await earlierTrees(await Git.open(repo.dir, { env: process.env }), undefined);
    const state = { id: 'app', path: 'app', terragrunt: false, settings: {} };
    return (await earlierFinder(trees, 'terraform')(state, release(version), [release(version)]))?.version;
  };
  expect([await oldVersion('2.0.0'), await oldVersion('1.1.0')]).toEqual(['1.0.0', undefined]);

  repo.git('branch', 'develop');
  repo.branch('upgrade');
  repo.commit(code('2.0.0'));
  repo.commit(code('2.1.0'));
  expect(await oldVersion('2.1.0')).toBe('1.0.0');

  // It is merged, and the local main is behind.
  repo.git('update-ref', 'refs/remotes/origin/main', 'HEAD');
  expect([await oldVersion('2.1.0'), await oldVersion('3.0.0')]).toEqual([undefined, '2.1.0']);

  // On main, a branch that was left behind says nothing of what is applied.
  repo.git('update-ref', '-d', 'refs/remotes/origin/main');
  repo.git('checkout', '--quiet', '-B', 'main');
  expect(await oldVersion('2.1.0')).toBeUndefined();
});
