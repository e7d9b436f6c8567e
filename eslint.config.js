import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import ts from 'typescript-eslint';

const TESTS = ['**/*.test.ts', 'test/**'];
const OCTOKIT = ['@actions/github', '@octokit/*'];

/** Imports run one way: actions, cli → jobs → terraform, github → core. */
function layer(files, { mayImport, libraries = [] }) {
  const others = ['core', 'github', 'terraform', 'jobs', 'test'].filter((name) => !mayImport.includes(name));
  const message = 'Imports run one way: actions, cli → jobs → terraform, github → core.';
  const patterns = [
    { regex: `^#(${others.join('|')})/`, message },
    { regex: '^\\.\\./.*\\b(src|test)/', message: 'Reach another package by its #name.' },
    ...libraries.map((name) => ({ group: [name], message: 'Only packages/github talks to GitHub.' })),
  ];
  return { files, ignores: TESTS, rules: { 'no-restricted-imports': ['error', { patterns }] } };
}

export default defineConfig(
  { ignores: ['dist/', '.tools/', '**/fixtures/'] },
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
  layer(['packages/core/**'], { mayImport: [], libraries: OCTOKIT }),
  layer(['packages/terraform/**'], { mayImport: ['core'], libraries: OCTOKIT }),
  layer(['packages/github/**'], { mayImport: ['core'] }),
  layer(['packages/jobs/**'], { mayImport: ['core', 'terraform', 'github'], libraries: OCTOKIT }),
  layer(['packages/cli/**', 'actions/**'], { mayImport: ['core', 'jobs'], libraries: OCTOKIT }),
);
