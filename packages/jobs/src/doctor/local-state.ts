import { CONFIG_FILE } from '#core/config';
import { upwardsFrom } from '#core/paths';
import { givenTo } from '#terraform/states/given';
import type { Problem } from './problem.ts';
import type { Root } from './root.ts';
import type { Survey } from './survey.ts';

/** Such a plan does not fail: it opens an issue for drift that is not there. */
export function localStateCheck(survey: Survey): (root: Root) => Problem[] {
  const { layout, runner } = survey;
  const { index } = layout.scan;
  const holdsState = (folder: string): boolean => index.filesIn(folder).some((file) => file.endsWith('.tfstate'));
  const aboveStates = new Set([...index.directories()].filter(holdsState).flatMap(upwardsFrom));
  const mayFetchState = runner.opaque !== undefined || runner.words.has('tfstate') || runner.words.has('backend');

  return ({ path, states, code, backend }) => {
    if (!runner.isReusable || mayFetchState) return [];
    const mayBeRemote = code.isPartial || code.doubtful.length > 0 || code.unit?.remoteState !== undefined;
    if (backend ? backend.type !== 'local' : mayBeRemote) return [];
    const blocks = code.modules.flatMap(({ body }) => body?.blocks ?? []);
    if (!blocks.some(({ type }) => type === 'resource' || type === 'module')) return [];
    const { names, files } = givenTo('init', states[0], code, (setting) => survey.placeOf(path, setting));
    // A path of its own may lead anywhere in the repository, or to a disk of the user's own runner.
    const hasPath = [...(backend?.given ?? []), ...names, ...files].length > 0;
    if (hasPath ? aboveStates.size > 0 || !runner.isHosted : aboveStates.has(path)) return [];
    return [
      {
        check: 'local-state',
        path,
        states: states.map(({ id }) => id),
        file: backend?.file ?? path,
        line: backend?.line,
        message: 'The state is a local file that the runner will not have, so the plan shows everything as new.',
        advice: [
          `If it is a module or an example, or its state stays local, list its directory under "exclude" in ${CONFIG_FILE}.`,
          'Otherwise give it a remote backend.',
        ],
      },
    ];
  };
}
