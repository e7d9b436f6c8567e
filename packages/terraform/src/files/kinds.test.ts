import { expect, test } from '@jest/globals';
import { fileKind, isCodeFile } from './kinds.ts';

test.each([
  ['a/main.tf', 'module', true],
  ['a/main.tofu.json', 'module', true],
  // No program loads a hidden file by itself.
  ['a/.main.tf', 'module', false],
  ['a/prod.auto.tfvars.json', 'variables', false],
  ['a/prod.tfbackend', 'variables', false],
  ['a/tests/unit.tftest.hcl', 'test', false],
  ['a/unit.tofutest.json', 'test', false],
  ['a/aws.tfmock.hcl', 'test', false],
  ['a/terragrunt.hcl.json', 'terragrunt', true],
  ['root.hcl', 'terragrunt', false],
  ['a/.terraform.lock.hcl', 'lock', true],
  ['.terraform-version', 'tool-version', true],
  ['a/.config/mise/config.toml', 'tool-version', true],
  ['a/promise.toml', undefined, false],
  ['a/.tflint.hcl', undefined, false],
  ['a/image.pkr.hcl', undefined, false],
  ['a/policy.json', undefined, false],
])('%s is of the kind %s, and defines or pins a module: %s', (file, kind, isCode) => {
  expect([fileKind(file), isCodeFile(file)]).toEqual([kind, isCode]);
});
