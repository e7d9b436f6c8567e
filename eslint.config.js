import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import ts from 'typescript-eslint';
import { noImportCycle } from './scripts/no-import-cycle.js';

const TESTS = ['**/*.test.ts', 'test/**'];
const OCTOKIT = ['@actions/github', '@octokit/*'];
const SHARED_BY_JOBS = ['drift-issues', 'fixing', 'gate', 'planning', 'pull-request', 'selection', 'workflows'];

/** What each package may import. */
const LAYERS = {
  core: [],
  github: ['core'],
  terraform: ['core'],
  bots: ['core', 'github'],
  kustomize: ['core', 'github'],
  eks: ['core', 'terraform', 'bots'],
  jobs: ['core', 'github', 'terraform', 'bots', 'kustomize', 'eks'],
  cli: ['core', 'jobs'],
};

function layer(name, files = [`packages/${name}/**`], more = []) {
  const patterns = [
    { regex: `^#(?!(${LAYERS[name].join('|')})/)`, message: 'Imports run one way: see docs/architecture.md.' },
    { regex: '^\\.\\./.*\\b(src|test)/', message: 'Reach another package by its #name.' },
    ...(name === 'github' ? [] : [{ group: OCTOKIT, message: 'Only packages/github talks to GitHub.' }]),
    ...more,
  ];
  return { files, ignores: TESTS, rules: { 'no-restricted-imports': ['error', { patterns }] } };
}

/** From a file this many folders below `jobs/src`, a path up to there may lead only into a shared folder. */
function jobFiles(depth) {
  const regex = `^(\\.\\./){${depth}}(?!(${SHARED_BY_JOBS.join('|')})/)`;
  const message = `Jobs do not import one another. What they share is in ${SHARED_BY_JOBS.join(', ')}.`;
  return layer('jobs', [`packages/jobs/src/${'*/'.repeat(depth)}*.ts`], [{ regex, message }]);
}

export default defineConfig(
  { ignores: ['dist/', 'coverage/', '.tools/', '**/fixtures/'] },
  js.configs.recommended,
  ts.configs.strict,
  {
    files: ['actions/**/*.ts', 'packages/**/*.ts', 'scripts/**/*.ts'],
    ignores: TESTS,
    extends: [ts.configs.strictTypeChecked],
    languageOptions: { parserOptions: { project: './tsconfig.json', tsconfigRootDir: import.meta.dirname } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
      '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
      '@typescript-eslint/switch-exhaustiveness-check': ['error', { considerDefaultExhaustiveForUnions: true }],
    },
  },
  { rules: { eqeqeq: 'error', '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }] } },
  { files: TESTS, rules: { '@typescript-eslint/no-non-null-assertion': 'off' } },
  {
    files: ['**/*.cjs', '**/*.cts'],
    languageOptions: { sourceType: 'commonjs' },
    rules: { '@typescript-eslint/no-require-imports': 'off' },
  },
  ...Object.keys(LAYERS).map((name) => layer(name)),
  layer('cli', ['actions/**']),
  ...[1, 2].map(jobFiles),
  {
    files: ['packages/**/*.ts'],
    plugins: { project: { rules: { 'no-import-cycle': noImportCycle } } },
    rules: { 'project/no-import-cycle': 'error' },
  },
);
