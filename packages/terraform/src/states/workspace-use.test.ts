import { expect, test } from '@jest/globals';
import { memoryTree } from '#test/rig/memory-tree';
import { findWorkspaceUse } from './workspace-use.ts';

test.each<[string, string, number | undefined]>([
  ['main.tf', 'locals {\n  a = terraform.workspace\n}', 2],
  ['main.tf', 'locals {\n  a = "x-${terraform.workspace}"\n}', 2],
  ['main.tofu', 'locals { a = tofu.workspace }', 1],
  ['main.tf.json', '{"locals": {"a": "${terraform.workspace}"}}', 1],
  ['terragrunt.hcl', 'generate "a" {\n  contents = "locals { a = terraform.workspace }"\n}', 2],
  ['main.tf', 'terraform {\n  cloud {\n    workspaces {\n      tags = ["a"]\n    }\n  }\n}', 3],
  ['main.tf', 'terraform {\n  backend "remote" {\n    workspaces { prefix = "a-" }\n  }\n}', 3],
  ['main.tf', 'terraform {\n  cloud {\n    workspaces { name = "a" }\n  }\n}', undefined],
  ['main.tf', '# We do not use terraform.workspace.\n', undefined],
  ['main.tf', 'variable "a" {\n  description = "Like terraform.workspace"\n}', undefined],
  ['README.md', 'terraform.workspace', undefined],
])('in %s, %j shows workspaces on line %s', async (file, text, line) => {
  expect(await findWorkspaceUse(memoryTree({ [file]: text }), [file])).toEqual(line && { file, line });
});
