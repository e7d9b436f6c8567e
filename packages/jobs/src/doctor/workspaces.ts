import type { Location } from '#core/errors';
import { memoized } from '#core/memoized';
import { childOf, nameOf, parentOf } from '#core/paths';
import { groupBy } from '#core/collections';
import { argumentsIn, mayRunRemotely } from '#terraform/states/backends';
import { givenTo } from '#terraform/states/given';
import { callsOf } from '#terraform/states/layout';
import { findWorkspaceUse } from '#terraform/states/workspace-use';
import { readNamedFiles } from './named-files.ts';
import { quoted, type Problem } from './problem.ts';
import type { Root } from './root.ts';
import type { Survey } from './survey.ts';

const check = 'workspaces';

const LOCAL_WORKSPACES = 'terraform.tfstate.d';
const SIGNS = ['workspaces.tags', 'workspaces.prefix', 'workspace_key_prefix'];

export function workspacesCheck(survey: Survey): (root: Root) => Promise<Problem[]> {
  const { tree, layout } = survey;
  const { index } = layout.scan;
  const stored = groupBy(
    [...index.directories()].filter((folder) => nameOf(parentOf(folder)) === LOCAL_WORKSPACES).sort(),
    (folder) => parentOf(parentOf(folder)),
  );
  const useIn = memoized((file: string) =>
    findWorkspaceUse(tree, index.isDirectory(file) ? index.filesIn(file) : [file]),
  );

  async function useInCode({ path, states: [state] }: Root): Promise<Location | undefined> {
    const called = [...callsOf(state, layout).walk.visits.values()].map(({ directory }) => directory);
    for (const place of [path, ...(layout.units.get(path)?.includes ?? []), ...called]) {
      const use = await useIn(place);
      if (use) return { ...use, file: index.realFile(use.file) ?? use.file };
    }
    return undefined;
  }

  return async (root) => {
    const { path, code, backend } = root;
    const [state] = root.states;
    if (state.workspace !== undefined || state.settings.ignoreWorkspaces || backend?.type === 'http') return [];
    const problem = (place: Location, sign: string, names?: string[]): Problem[] => [
      {
        check,
        path,
        states: [state.id],
        ...place,
        message: `${sign}, and no rule lists workspaces, so none but the default one is planned.`,
        rule: `workspaces: ${quoted(names ?? ['<name>'])}`,
        advice: names
          ? []
          : ['"terraform workspace list" prints the names. List "default" if it is in use, even alone.'],
      },
    ];

    const folders = backend && backend.type !== 'local' ? undefined : stored.get(path);
    if (folders) {
      const names = [
        ...(index.realFile(childOf(path, 'terraform.tfstate')) ? ['default'] : []),
        ...folders.map(nameOf),
      ];
      return problem({ file: childOf(path, LOCAL_WORKSPACES) }, 'This folder holds the states of workspaces', names);
    }
    const { names, files } = givenTo('init', state, code, (setting) => survey.placeOf(path, setting));
    const inFiles = await readNamedFiles({ check, files, namesIn: argumentsIn }, root, state, survey);
    const given = [...(backend?.given ?? []), ...names, ...inFiles.names];
    const sign = SIGNS.find((name) => given.includes(name));
    if (backend && sign) return problem({ file: backend.file, line: backend.line }, `The backend has ${sign}`);
    // It names its one workspace, or `backend-config` has said that it names none.
    const use = mayRunRemotely(backend) ? undefined : await useInCode(root);
    return use ? problem(use, 'The code depends on the workspace') : [];
  };
}
