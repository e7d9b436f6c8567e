import { expect, test } from '@jest/globals';
import type { State } from '#terraform/states/state';
import { stateOf } from '#test/rig/triage';
import { commandsFor, type PlannedState } from './commands.ts';

function commands(state: Partial<State>, report: PlannedState['report']): string[] {
  const block = commandsFor({ state: stateOf('app', state), report }, 'terraform', ['plan']);
  const lines = block.kind === 'code-block' ? block.text.split('\n') : [];
  return lines.flatMap((line) => /^(.*) -input=false$/.exec(line)?.[1] ?? []);
}

test.each([
  ['terraform', '1.14.9', ''],
  ['terraform', '1.15.0', ' -var-file=a'],
  ['tofu', '1.7.3', ''],
  ['tofu', '1.8.0', ' -var-file=a'],
  ['tofu', undefined, ' -var-file=a'],
] as const)('%s %s gets var files where it reads them', (tool, toolVersion, onInit) => {
  expect(commands({ workspace: 'blue', settings: { varFiles: ['a'] } }, { tool, toolVersion })).toEqual([
    `TF_WORKSPACE=blue ${tool} init${onInit}`,
    `TF_WORKSPACE=blue ${tool} plan -var-file=a`,
  ]);
});

test.each<[string, Partial<State>, PlannedState['report'], string[]]>([
  ['names no program', {}, { tool: 'tofu' }, ['TG_TF_PATH=tofu terragrunt plan']],
  ['has a report that names none', {}, {}, ['TG_TF_PATH=terraform terragrunt plan']],
  ['has only a rule that names one', { settings: { tool: 'tofu' } }, {}, ['TG_TF_PATH=tofu terragrunt plan']],
  ['names its own', { tool: 'tofu' }, { tool: 'tofu' }, ['terragrunt plan']],
  ['was overruled', { tool: 'tofu' }, { tool: 'terraform' }, ['TG_TF_PATH=terraform terragrunt plan']],
  [
    'has a var file above it',
    { tool: 'terraform', settings: { varFiles: ['../a b'] } },
    { toolVersion: '1.9.0' },
    [`terragrunt plan -var-file="$PWD"/'../a b'`],
  ],
  [
    'has backend settings',
    { tool: 'tofu', settings: { backendConfig: ['key=$(a)'] } },
    {},
    ["terragrunt init -reconfigure '-backend-config=key=$(a)'", 'terragrunt plan'],
  ],
])('a unit that %s', (_, state, report, expected) => {
  expect(commands({ terragrunt: true, ...state }, report)).toEqual(expected);
});
