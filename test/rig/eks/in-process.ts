import { Git } from '#core/git';
import { parseInputs } from '#core/inputs';
import type { JobContext } from '#core/job';
import { workTree, type Tree } from '#core/tree';
import { makeEdits } from '#eks/edits';
import { assessUpgrade } from '#jobs/eks/decide';
import { spec } from '#jobs/eks/spec';
import { writeFiles, type Files } from '../files.ts';
import { tempDir } from '../temp.ts';

export function treeOf(files: Files): Tree {
  return workTree(new Git(writeFiles(tempDir(), files), false, { env: {} }));
}

export interface SurveyOptions {
  /** The base commit's files. The others are laid over them. */
  before?: Record<string, string>;
  inputs?: Record<string, string>;
}

/** What the EKS job finds in these files, and the texts that it would write. */
export async function surveyOf(files: Files, { before, inputs: typed = {} }: SurveyOptions = {}) {
  const inputs = parseInputs(spec.inputs, (name) => typed[name]);
  const search = {
    pins: { files: inputs['version-files'], keys: inputs['version-key'] },
    config: { repository: inputs.repository },
  };
  const trees = { before: before && treeOf(before), after: treeOf({ ...before, ...files }) };
  const context = { directory: '/', signal: new AbortController().signal, log: { warning: () => undefined } };
  const survey = await assessUpgrade(trees, search, inputs, context as unknown as JobContext);
  const edits = await makeEdits(survey.bumps, trees.after, survey, survey.upgrade.after, search);
  return { ...survey, edited: Object.fromEntries(edits.map(({ path, text }) => [path, text])) };
}
