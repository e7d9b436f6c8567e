import { parse, type MemberNode, type ValueNode } from '@humanwhocodes/momoa';
import { messageOf, UserError } from '#core/errors';
import { withoutBom } from '#core/files';
import { checkNesting } from '#core/limits';
import type { Item } from './outline.ts';

const LABEL_COUNTS = new Map([
  ...['resource', 'data', 'ephemeral', 'action'].map((type) => [type, 2] as const),
  ...['module', 'provider', 'variable', 'output', 'check'].map((type) => [type, 1] as const),
]);

/** Works on the syntax tree, since Terraform reads every one of several equal keys and `JSON.parse` keeps the last. */
export function jsonOutline(text: string, file: string): Item[] {
  const spell = (node: ValueNode, depth: number): string => {
    checkNesting(depth, file, node.loc.start.line);
    if (node.type === 'Array') return `[${node.elements.map(({ value }) => spell(value, depth + 1)).join()}]`;
    if (node.type !== 'Object') return node.type === 'String' ? JSON.stringify(node.value) : source(node);
    return `{${node.members.map((member) => `${spell(member.name as ValueNode, depth)}:${spell(member.value, depth + 1)}`).join()}}`;
  };
  const source = (node: ValueNode): string => withoutBom(text).slice(node.loc.start.offset, node.loc.end.offset);

  const attribute = (member: MemberNode): Item => ({
    ...headOf(member),
    value: spell(member.value, 1),
    items:
      member.value.type === 'Object'
        ? member.value.members.map((entry) => ({ ...headOf(entry), value: spell(entry.value, 1) }))
        : undefined,
  });

  const blocks = (head: Item, node: ValueNode, missingLabels: number): Item[] =>
    (node.type === 'Array' ? node.elements.map(({ value }) => value) : [node]).flatMap((body): Item[] => {
      if (body.type !== 'Object') return [{ ...head, value: spell(body, 1) }];
      if (missingLabels === 0) return [{ ...head, items: withoutComments(body.members).flatMap(itemsIn(head)) }];
      return body.members.flatMap((member) => {
        const { name: label, line } = headOf(member);
        return blocks({ ...head, labels: [...head.labels, label], line }, member.value, missingLabels - 1);
      });
    });

  // Without a schema, only this nested block can be told from an attribute. The others compare as well either way.
  const itemsIn =
    (parent: Item) =>
    (member: MemberNode): Item[] =>
      parent.name === 'terraform' && headOf(member).name === 'required_providers'
        ? blocks(headOf(member), member.value, 0)
        : [attribute(member)];

  const members = topLevelMembers(text, file);
  if (file.endsWith('.tfvars.json')) return members.map(attribute);
  return withoutComments(members).flatMap((member) =>
    blocks(headOf(member), member.value, LABEL_COUNTS.get(headOf(member).name) ?? 0),
  );
}

function topLevelMembers(text: string, file: string): MemberNode[] {
  let root: ValueNode;
  try {
    root = parse(withoutBom(text)).body;
  } catch (error) {
    const line = /\((\d+):\d+\)$/.exec(messageOf(error))?.[1];
    throw new UserError('Cannot read this as JSON.', { file, line: line ? Number(line) : undefined });
  }
  if (root.type !== 'Object') throw new UserError('This JSON is not an object.', { file, line: 1 });
  return root.members;
}

function headOf({ name, loc }: MemberNode): Item {
  return { name: name.type === 'String' ? name.value : name.name, labels: [], line: loc.start.line };
}

function withoutComments(members: MemberNode[]): MemberNode[] {
  return members.filter((member) => headOf(member).name !== '//');
}
