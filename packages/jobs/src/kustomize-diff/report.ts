import { bullets, code, codeBlock, heading, paragraph, section, table, type Block } from '#core/document';
import type { Host } from '#core/inputs';
import { count, figure } from '#core/words';
import type { FolderResult } from '#kustomize/build/comparer';
import type { BuildVerdict } from '#kustomize/build/verdict';
import type { Skip } from '#kustomize/select';
import type { Pinning } from './set-version.ts';

export interface ComparisonReport {
  results: FolderResult[];
  skipped: Skip[];
  /** Applications whose folder was compared without all that Argo CD adds to it. */
  flagged: Skip[];
  unpinned: string[];
  pinning: Pinning | undefined;
}

const WORST_FIRST: BuildVerdict[] = ['error', 'different', 'same'];

/** In a job summary the differences must not crowd the table out. */
const MOST_SHOWN = {
  action: { kustomizations: 100, differences: 30 },
  command: { kustomizations: Infinity, differences: Infinity },
};

export function headlineOf({ results, skipped, pinning }: ComparisonReport): string {
  if (results.length === 0) return 'Nothing was compared: everything was skipped or excluded.';
  const tally = (verdict: BuildVerdict, words: string): string[] => {
    const amount = results.filter((result) => result.verdict === verdict).length;
    return amount > 0 ? [`${figure(amount)} ${words}`] : [];
  };
  const tallies = [...tally('error', 'failed'), ...tally('different', 'different'), ...tally('same', 'the same')];
  const sentences = [
    `Compared ${count(results.length, 'kustomization')}: ${tallies.join(', ')}.`,
    skipped.length > 0 && `Skipped ${figure(skipped.length)}.`,
    pinning?.sentence,
  ];
  return sentences.filter(Boolean).join(' ');
}

export function detailsOf({ results, skipped, flagged, unpinned, pinning }: ComparisonReport, host: Host): Block[] {
  const ordered = WORST_FIRST.flatMap((verdict) => results.filter((result) => result.verdict === verdict));
  const rows = ordered.map(({ path, verdict, differences }) => [code(path), verdict, String(differences.length || '')]);
  return [
    table(['Kustomization', 'Verdict', 'Differences'], rows),
    ...findings(
      ordered.filter(({ verdict }) => verdict !== 'same'),
      MOST_SHOWN[host],
    ),
    ...(pinning ? pins(pinning) : []),
    ...reasons('Compared in part', flagged),
    ...section(
      'No version pinned',
      paragraph('An upgrade of Argo CD changes the kustomize of these Applications unannounced.'),
      bullets(unpinned.map(code)),
    ),
    ...reasons('Skipped', skipped),
  ];
}

function findings(results: readonly FolderResult[], most: (typeof MOST_SHOWN)[Host]): Block[] {
  const rest = (amount: number): Block[] =>
    amount > 0 ? [paragraph(`…and ${figure(amount)} more. The command shows them all.`)] : [];
  const blocks = results
    .slice(0, most.kustomizations)
    .flatMap(({ path, error, differences }) => [
      heading(code(path)),
      error ? codeBlock(error) : bullets(differences.slice(0, most.differences).map(code)),
      ...rest(differences.length - most.differences),
    ]);
  return [...blocks, ...rest(results.length - most.kustomizations)];
}

function pins({ version, written, pinned, held }: Pinning): Block[] {
  const rows = pinned.map((source) => [
    code(source.application),
    code(source.file ?? ''),
    source.version ? code(source.version) : 'none',
  ]);
  return [
    ...section(`${written ? 'Set' : 'Would be set'} to ${version}`, table(['Application', 'File', 'Before'], rows)),
    ...reasons(`Not set to ${version}`, held),
  ];
}

function reasons(title: string, skips: readonly Skip[]): Block[] {
  return section(title, bullets(skips.map(({ name, reason }) => [code(name), ': ', reason])));
}
