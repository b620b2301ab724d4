import * as z from 'zod';
import type { Branch } from '../../analyses/dominators/tree';
import { parsePlace } from '../../investigation/place';
import { MOST_ROWS, shortText } from '../registry/arguments';
import { inline, textForm } from '../registry/text-form';
import { defineTool } from '../registry/tool';

export const dominatorTree = defineTool({
  name: 'dominator_tree',
  description:
    'What keeps memory alive: the objects that would be freed with their parent, largest first, the rest summed as remainder.',
  input: {
    object: shortText.optional().describe("Address, or a row's group. Default: the whole heap"),
    maxDepth: z.int().min(1).max(100).optional().describe('Default 1'),
    maxChildren: z.int().min(1).max(50).optional().describe('Default 10'),
    groupByClass: z.boolean().optional(),
  },
  lists: ['children'],
  async run({ object, maxDepth = 1, maxChildren, groupByClass, limit, offset = 0 }, { ask }) {
    // One level is a list like any other. In a deeper tree, `limit` counts the rows of all levels.
    maxChildren ??= maxDepth === 1 ? limit : undefined;
    const tree = await ask('dominatorTree', { object, maxDepth, maxChildren, groupByClass, offset });
    return { ...tree, total: offset + tree.children.length + (tree.remainder?.children ?? 0) };
  },
  sentence({ object: key }, object) {
    if (!object) return ['Opened', { label: 'the dominator tree', place: { kind: 'map' } }];
    const place = object.place && parsePlace(`map:${key}`);
    return ['Opened the dominator tree under', { ...object, place }];
  },
  cut(tree, rows) {
    // A child is never larger than its parent, and the sort is stable, so every row that stays keeps its parent.
    const nodes = breadthFirst(tree).sort((a, b) => b.retainedBytes - a.retainedBytes);
    if (nodes.length <= rows) return tree;
    const how = `Pass a row as object to go on from there, or give a limit (up to ${MOST_ROWS}).`;
    const leftOut = `${nodes.length - rows} of the smallest rows, which are summed in each remainder. ${how}`;
    return { ...keepOnly(tree, new Set(nodes.slice(0, rows))), leftOut };
  },
  text: ({ children, remainder, ...rest }) =>
    [textForm(rest), ...outline({ children, remainder }, '')].join('\n'),
});

function breadthFirst(tree: Branch) {
  const nodes = [...(tree.children ?? [])];
  for (const node of nodes) nodes.push(...(node.children ?? []));
  return nodes;
}

/** What is dropped moves into the remainders, so every level still adds up. */
function keepOnly<Node extends Branch>(node: Node, kept: Set<Branch>): Node {
  if (!node.children) return node;
  const dropped = node.children.filter((child) => !kept.has(child));
  const remainder = dropped.reduce(
    (sum: Branch['remainder'], { retainedBytes }) => ({
      children: (sum?.children ?? 0) + 1,
      retainedBytes: (sum?.retainedBytes ?? 0) + retainedBytes,
    }),
    node.remainder,
  );
  const children = node.children.filter((child) => kept.has(child)).map((child) => keepOnly(child, kept));
  return { ...node, children, ...(remainder && { remainder }) };
}

function outline({ children = [], remainder }: Branch, indent: string): string[] {
  const lines = children.flatMap((child) => {
    const { children, remainder, shallowBytes, retainedBytes, ...rest } = child;
    return [`${indent}${retainedBytes} retained by ${inline(rest)}`, ...outline(child, `${indent}  `)];
  });
  return remainder
    ? [...lines, `${indent}${remainder.retainedBytes} retained by ${remainder.children} more`]
    : lines;
}
