import type { Violation } from '#core/job';
import type { Tree } from '#core/tree';
import { terraformFileKind } from './file-kinds.ts';
import { headerOf, outlineOf } from './outline.ts';
import { linkViolation, violationsOrFailure } from './version-diff.ts';

/** The top-level blocks, other than `terraform`, of the guarded files of modules. */
export async function audit(tree: Tree, isGuarded: (file: string) => boolean): Promise<Violation[]> {
  const files = [...(await tree.files())].filter(([file]) => terraformFileKind(file) === 'module' && isGuarded(file));
  const texts = await tree.read(files.map(([file]) => file));
  const violations: Violation[] = [];
  for (const [file, kind] of files) {
    const find = async (): Promise<Violation[]> => {
      const link = linkViolation({ path: file, after: kind });
      if (link) return [link];
      const items = (await outlineOf(texts.get(file) ?? '', file)).filter(({ name }) => name !== 'terraform');
      return items.map((item) => ({ file, line: item.line, message: `${headerOf(item)} is more than a version.` }));
    };
    violations.push(...(await violationsOrFailure(file, find)));
  }
  return violations;
}
