import type { Violation } from '#core/job';
import type { Tree } from '#core/tree';
import { fileKind } from '../files/kinds.ts';
import { parseFile } from '../hcl/parser.ts';
import { headerOf, itemsIn } from './meaning.ts';
import { linkViolation, violationsOrFailure } from './version-diff.ts';

/** The top-level blocks, other than `terraform`, of the guarded files of modules. */
export async function audit(tree: Tree, isGuarded: (file: string) => boolean): Promise<Violation[]> {
  const files = [...(await tree.files())].filter(([file]) => fileKind(file) === 'module' && isGuarded(file));
  const texts = await tree.read(files.map(([file]) => file));
  const violations: Violation[] = [];
  for (const [file, kind] of files) {
    const find = async (): Promise<Violation[]> => {
      const link = linkViolation({ path: file, after: kind });
      if (link) return [link];
      const items = itemsIn(await parseFile(texts.get(file) ?? '', file)).filter(
        (item) => headerOf(item) !== 'terraform',
      );
      return items.map((item) => ({ file, line: item.line, message: `${headerOf(item)} is more than a version.` }));
    };
    violations.push(...(await violationsOrFailure(file, find)));
  }
  return violations;
}
