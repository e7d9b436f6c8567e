import { unique } from '#core/collections';
import { bullets, code, heading, joined, located, paragraph, section, strong, table, type Block } from '#core/document';
import { formatLocation } from '#core/errors';
import type { Bump } from '#eks/bumps';
import { namesOf } from '#eks/environments';
import { earlierMinor, noBuildFor, type OutdatedAddon } from '#eks/safety';
import { dotted, lowest } from '#eks/versions';
import type { Assessment } from './decide.ts';
import { decisions } from './decisions.ts';

export function report(assessment: Assessment): Block[] {
  const { violations, followers, warnings } = assessment;
  return [
    bullets(violations.map(located)),
    fleetTable(assessment),
    ...section('Add-ons that must follow', followerTable(followers)),
    ...section('Renovate', settingsTable(assessment)),
    ...section('Warnings', bullets(warnings.map(located))),
    ...(violations.length > 0 ? [] : nextStep(assessment)),
    ...decisions(assessment),
  ];
}

function fleetTable({ upgrade, environments }: Assessment): Block {
  const { addons } = upgrade.after;
  const names = unique(addons.map(({ addon }) => addon)).sort();
  const rows = environments.map((environment) => {
    const from = earlierMinor(environment, upgrade) ?? environment.minor;
    const own = addons.filter((pin) => pin.environments.includes(environment));
    const buildsOf = (name: string): string[] =>
      unique(own.filter(({ addon }) => addon === name).map(({ build }) => build));
    return [
      code(environment.name),
      unique([from, environment.minor]).map(dotted).join(' → '),
      ...names.map((name) => joined(buildsOf(name).map(code))),
    ];
  });
  return table(['Environment', 'Cluster', ...names.map((name) => name || 'Unnamed add-on')], rows);
}

function followerTable(followers: OutdatedAddon[]): Block {
  const rows = followers.map(({ pin, environments, fitting }) => [
    joined(environments.map(({ name }) => code(name))),
    code(pin.addon),
    code(pin.build),
    fitting ? code(fitting) : noBuildFor(pin),
    code(formatLocation(pin)),
  ]);
  return table(['Environment', 'Add-on', 'Pinned', 'A build that fits', 'Where'], rows);
}

function settingsTable({ settings, bumps, environments }: Assessment): Block {
  const rows = settings.map((setting) => {
    const bump = bumps.find(({ version }) => version === setting.version);
    const state = setting.version ? 'as it is' : 'as it is: a template';
    return [
      code(formatLocation(setting)),
      setting.environments.length === environments.length ? 'all' : code(namesOf(setting.environments)),
      code(setting.written),
      bump ? code(bumped(bump)) : state,
    ];
  });
  return table(['Where', 'For', 'Found', 'Should be'], rows);
}

/** The setting as it reads after the bump. */
export function bumped({ written, version, to }: Bump): string {
  return written.replace(String(version.minor), String(to));
}

function nextStep({ upgrade, environments, isOrdered, followers }: Assessment): Block[] {
  const moving = environments.filter((each) => each.minor > (earlierMinor(each, upgrade) ?? each.minor));
  const lagging = unique(followers.flatMap((follower) => follower.environments));
  if (moving.length === 0 && lagging.length > 0) {
    return [
      heading('Next step'),
      paragraph('Update the add-ons above, before ', code(namesOf(lagging)), ' moves again.'),
    ];
  }
  const floor = lowest(environments);
  const behind = environments.filter(({ minor }) => minor === floor);
  const who = moving.length > 0 ? moving : behind.slice(0, isOrdered ? 1 : undefined);
  const to = moving.length > 0 ? unique(moving.map(({ minor }) => dotted(minor))).join(', ') : dotted(floor + 1);
  const start =
    moving.length > 0 ? 'merge this change, and apply it' : 'merge the update when Renovate offers it, and apply it';
  return [
    heading('Next step'),
    paragraph('Take ', code(namesOf(who)), ` to ${to}. In each cluster:`),
    bullets([
      [strong('Control plane'), `: ${start}.`],
      [strong('Nodes'), `: roll every node group to ${to}.`],
      [
        strong('Add-ons'),
        `: move them to builds for ${to}${followers.length > 0 ? ', first those listed above' : ''}.`,
      ],
    ]),
  ];
}
