import type { Violation } from '#core/job';
import { namesOf, type ClusterEnvironment } from './environments.ts';
import type { Setting, WrittenMinor } from './setting.ts';
import { dotted, lowest, type Minor } from './versions.ts';

/** What the settings must say. */
export interface Target {
  environments: ClusterEnvironment[];
  current: Minor;
  addonFilter: 'current' | 'next';
}

/** A setting that is out of step, and the minor to write in it. */
export interface Bump extends Setting {
  version: WrittenMinor;
  to: Minor;
}

export function bumpsFor(settings: readonly Setting[], target: Target): Bump[] {
  return settings.flatMap((setting) => {
    const { version } = setting;
    const to = wantedMinor(setting, target);
    return version && version.minor !== to ? [{ ...setting, version, to }] : [];
  });
}

function wantedMinor(setting: Setting, target: Target): Minor {
  if (setting.kind === 'rule') return target.current + (setting.version?.exclusive ? 2 : 1);
  return followedMinor(setting, target) + (target.addonFilter === 'next' ? 1 : 0);
}

function followedMinor({ environments }: Setting, target: Target): Minor {
  return environments.length === target.environments.length ? target.current : lowest(environments);
}

/** What a setting does that its authors may not expect, once it is in step. */
export function warningsFor(settings: readonly Setting[], target: Target): Violation[] {
  return settings.flatMap((setting) => {
    if (!setting.version) return [];
    const messages = setting.kind === 'rule' ? ruleWarnings(setting, target) : filterWarnings(setting, target);
    return messages.map((message) => ({ file: setting.file, line: setting.line, message }));
  });
}

/** That a var file or a unit runs a default is inferred from its name and its neighbours, so say it. */
export function inferredEnvironments(environments: readonly ClusterEnvironment[]): Violation[] {
  return environments
    .flatMap(({ pins }) => pins)
    .filter(({ file, home }) => home.file !== file)
    .map(({ file, line, home, minor }) => ({
      file,
      line,
      message:
        `${home.file} gives no cluster version, so it is taken to run this default, ${dotted(minor)}. ` +
        `If it has no cluster, add "!${home.file}" to "version-files".`,
    }));
}

function ruleWarnings({ written }: Setting, { environments, current }: Target): string[] {
  const behind = environments.filter(({ minor }) => minor < current);
  const allDashed = environments.every(({ pins }) => pins[0].source.includes('-'));
  return [
    behind.length > 0 &&
      `This rule offers ${namesOf(behind)} more than one step. Unset "environment" to follow the lowest.`,
    allDashed &&
      /^\s*<=?\s*1\./.test(written) &&
      `A range does not limit dashed versions such as 1-${current}. Write "/^1-${current + 1}$/".`,
  ].filter((message) => message !== false);
}

function filterWarnings(setting: Setting, target: Target): string[] {
  const followed = followedMinor(setting, target);
  const ahead = setting.environments.filter(({ minor }) => minor > followed);
  const behind = setting.environments.filter(({ minor }) => minor < followed);
  const shared = `This add-on filter is shared, and follows ${dotted(followed)}, so it`;
  const remedy = 'Give each environment pins and a filter of its own.';
  return [
    ahead.length > 0 && `${shared} holds back the add-ons of ${namesOf(ahead)}. ${remedy}`,
    behind.length > 0 && `${shared} can offer builds that are too new for ${namesOf(behind)}. ${remedy}`,
  ].filter((message) => message !== false);
}

/** Whether two settings, in two commits of one file, play the same part. */
export function isCounterpart(one: Setting, other: Setting): boolean {
  const names = ({ environments }: Setting): string =>
    environments
      .map(({ name }) => name)
      .sort()
      .join('\n');
  return one.file === other.file && one.kind === other.kind && names(one) === names(other);
}
