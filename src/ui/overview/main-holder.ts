import type { DominatorChild, DominatorGroup } from '../../analyses/dominator-tree';
import type { Ask } from '../widgets/use-answer';

type Node = DominatorChild | DominatorGroup;

/** The one thing that retains the most, as a person would name it. */
export interface MainHolder {
  holder: Node;
  /** The holder's field that leads to most of it. */
  field?: string;
  /** What most of it is made of. */
  contents?: Node;
}

/** The descent follows a child only while that child is most of what the top one retains. */
const MOST = 0.5;
/** Bounds the questions asked, whatever the shape of the heap. */
const DEEPEST = 12;

const PLATFORM = /^(java|javax|jdk|sun|com\.sun|dalvik|libcore|kotlin|scala)\.|^android\.util\.|^[a-z]+\[/;
/** The parts that a collection is built from say nothing about what is in it. */
const PLUMBING = /\$\w*(Node|Entry|Bin|Segment)(\[\])*$|^java\.lang\.Object\[\]$/;

export const isGroup = (node: Node): node is DominatorGroup => 'group' in node;
const classOf = (node: Node) => (isGroup(node) ? node.className : (node.classObjectOf ?? node.className));

/** Goes down the dominator tree along its largest branch, to where the bytes spread out. */
export async function findMainHolder(ask: Ask): Promise<MainHolder | undefined> {
  const largestUnder = async (node?: Node) => {
    const object = node && (isGroup(node) ? node.group : node.address);
    const tree = await ask('dominatorTree', { object, groupByClass: true, maxDepth: 2, maxChildren: 1 });
    // Asked for by itself, a group lists its members. Under its parent, it lists what they dominate.
    return tree.children[0];
  };
  const top = await largestUnder();
  if (!top) return undefined;
  const path = [top];
  for (let last = top; path.length < DEEPEST; path.push(last)) {
    if (isGroup(last) && !PLUMBING.test(last.className)) break;
    const next = isGroup(last) ? last.children?.[0] : await largestUnder(last);
    // A linked list would go on for ever.
    if (!next || next.retainedBytes < MOST * top.retainedBytes || next.className === last.className) break;
    last = next;
  }
  const at = Math.max(
    0,
    path.findLastIndex((node) => !isGroup(node) && !PLATFORM.test(classOf(node))),
  );
  const [holder, next] = path.slice(at);
  const end = path.at(-1)!;
  return {
    holder,
    field: next && !isGroup(next) ? next.field : undefined,
    contents: end === holder ? undefined : end,
  };
}
