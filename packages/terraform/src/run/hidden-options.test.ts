import { expect, test } from '@jest/globals';
import { checkEnvironment } from './hidden-options.ts';

const state = { id: 'a', path: 'a', terragrunt: false, settings: {} };

test.each([
  ['TF_CLI_ARGS_plan', '-target=a.b', '-target'],
  ['TF_CLI_ARGS_plan', "-no-color '--target' a.b", '-target'],
  ['TF_CLI_ARGS_plan', '-exclude-file=list', '-exclude-file'],
  ['TF_CLI_ARGS', '-refresh="false"', '-refresh'],
  ['TF_CLI_ARGS', '-refresh=0', '-refresh'],
  ['TF_CLI_ARGS_plan', '-refresh-only', '-refresh-only'],
  ['TF_CLI_ARGS_plan', '-state=other.tfstate', '-state'],
  ['TF_CLI_ARGS_init', '-upgrade', '-upgrade'],
  ['TF_CLI_ARGS_init', '-backend=false', '-backend'],
  ['TF_WORKSPACE', 'staging', 'TF_WORKSPACE'],
])('refuses %s=%s', (name, value, named) => {
  expect(() => checkEnvironment({ [name]: value }, state)).toThrow(named);
});

test.each([
  ['TF_CLI_ARGS_plan', '-var target=a -var-file=x.tfvars -refresh=true -parallelism=30'],
  ['TF_CLI_ARGS_init', '-backend-config=key=a -upgrade=false'],
  ['TF_CLI_ARGS_apply', '-target=a.b'],
  ['TF_WORKSPACE', 'default'],
])('allows %s=%s', (name, value) => {
  expect(() => checkEnvironment({ [name]: value }, state)).not.toThrow();
});
