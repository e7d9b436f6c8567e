import type { Change } from '#core/change';
import type { FileKind, Tree } from '#core/tree';

/** Contents by path. `null` is a file that is not there. */
export type MemoryFiles = Record<string, string | { symlink: string } | null>;

function kindOf(content: MemoryFiles[string] | undefined): FileKind | undefined {
  if (content === null || content === undefined) return undefined;
  return typeof content === 'string' ? 'file' : 'symlink';
}

/** A tree for unit tests, which then need no git. */
export function memoryTree(files: MemoryFiles): Tree {
  const present = new Map(
    Object.entries(files).flatMap(([path, content]) => (content === null ? [] : [[path, content]])),
  );
  return {
    files: async () => new Map([...present].map(([path, content]) => [path, kindOf(content)!])),
    read: async (paths) =>
      new Map(
        paths.flatMap((path) => {
          const content = present.get(path);
          return content === undefined ? [] : [[path, typeof content === 'string' ? content : content.symlink]];
        }),
      ),
  };
}

export function memoryChange(files: MemoryFiles, edits: MemoryFiles): Change {
  return {
    base: '0'.repeat(40),
    files: Object.keys(edits).map((path) => ({ path, before: kindOf(files[path]), after: kindOf(edits[path]) })),
    before: memoryTree(files),
    after: memoryTree({ ...files, ...edits }),
  };
}
