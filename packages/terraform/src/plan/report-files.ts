import { createHash } from 'node:crypto';
import { readdirSync, rmSync, statSync } from 'node:fs';
import path from 'node:path';
import * as v from 'valibot';
import { UserError } from '#core/errors';
import { readText, withoutBom, writeAtomically } from '#core/files';
import { PLAN_SIZE } from '#core/limits';
import { canonicalId } from '../states/ids.ts';
import { REPORT_FORMAT, reportSchema, type Report } from './report.ts';

export interface ReportFolder {
  /** A state can have several, as when artifacts of two attempts are merged. */
  reports: Report[];
  /** Files that should be reports and are not. They could be any state's, so no caller may pass over them. */
  unreadable: UserError[];
}

/** The name is safe in an artifact and on any file system, and its hash keeps similar ids apart. */
function reportFile(folder: string, state: string): string {
  const name = state
    .replace(/[^a-z\d]+/gi, '-')
    .slice(-100)
    .replace(/^-/, '');
  const hash = createHash('sha256').update(state).digest('hex').slice(0, 12);
  return path.join(folder, `${name}-${hash}.json`.replace(/^-/, ''));
}

export function writeReport(folder: string, report: Report): void {
  writeAtomically(reportFile(folder, report.state), `${JSON.stringify(report, null, 2)}\n`);
}

export function removeReport(folder: string, state: string): void {
  rmSync(reportFile(folder, state), { force: true });
}

/** Reads one report, or every `.json` file below a folder: artifacts arrive in folders of their own. */
export function readReports(location: string): ReportFolder {
  const found: ReportFolder = { reports: [], unreadable: [] };
  for (const file of jsonFilesAt(location)) {
    try {
      found.reports.push(parseReport(file));
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      found.unreadable.push(error);
    }
  }
  return found;
}

/** The most recent report of each state, or the most recent for one commit, by its `canonicalId`. Of two made at once, the less reassuring counts. */
export function latestReports(all: readonly Report[], commit?: string): Map<string, Report> {
  const reports = commit === undefined ? all : all.filter((report) => report.commit === commit);
  const isClean = (report: Report): number => Number(report.verdict === 'no-changes');
  const inOrder = reports.toSorted(
    (a, b) => Date.parse(a.plannedAt) - Date.parse(b.plannedAt) || isClean(b) - isClean(a),
  );
  return new Map(inOrder.map((report) => [canonicalId(report.state), report]));
}

function jsonFilesAt(location: string): string[] {
  const stats = statSync(location, { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return stats ? [location] : [];
  const names = readdirSync(location, { recursive: true, encoding: 'utf8' }).filter((name) => name.endsWith('.json'));
  return names.sort().map((name) => path.join(location, name));
}

function parseReport(file: string): Report {
  const json = v.safeParse(v.pipe(v.string(), v.parseJson()), withoutBom(readText(file, PLAN_SIZE) ?? ''));
  if (!json.success) throw new UserError('This is not a plan report: it is not complete JSON in UTF-8.', { file });
  if (v.is(v.object({ format: v.pipe(v.number(), v.gtValue(REPORT_FORMAT)) }), json.output)) {
    throw new UserError('This report has a newer format. Use the same version of steadystate in every job.', { file });
  }
  const report = v.safeParse(reportSchema, json.output, { abortEarly: true });
  // The issue's own message would quote the file, which may be a raw plan.
  if (!report.success) {
    const field = v.getDotPath(report.issues[0]) ?? 'format';
    throw new UserError(`This is not a plan report: "${field}" is missing or wrong.`, { file });
  }
  if (report.output.verdict === 'no-changes' && report.output.changes.length > 0) {
    throw new UserError('This report says "no-changes" and lists changes.', { file });
  }
  return report.output;
}
