import type { MapCell } from '../../analyses/dominator-map';

/** The one thing that retains the most, as a person would name it. */
export interface MainHolder {
  holder: MapCell;
  /** The holder's field that leads to `contents`. */
  field?: string;
  /** What most of it is made of. */
  contents?: MapCell;
}

/** The descent follows a child that has this much of its parent's bytes. */
const MOST = 1 / 2;
/** Less will do until it reaches the program's own objects: that a class loader holds everything is no news. */
const MUCH = 1 / 4;

const PLATFORM = /^(java|javax|jdk|sun|com\.sun|dalvik|libcore|kotlin|scala|android\.util)\.|\[\]$/;
/** The parts that a collection is built from, and a listener's lambda, say nothing about what they hold. */
const PLUMBING = /\$\w*(Node|Entry|Bin|Segment)(\[\])*$|^java\.lang\.(Object\[\]|ref\.\w+)$|\$\$.*Lambda/;

const classOf = (cell: MapCell) => cell.classObjectOf ?? cell.className ?? '';
const isPlumbing = (cell: MapCell) => PLUMBING.test(classOf(cell));
const isProgramsOwn = (cell: MapCell) =>
  cell.kind === 'object' && !PLATFORM.test(classOf(cell)) && !isPlumbing(cell);

/** Goes down the whole heap's map along its largest branch, to where the bytes spread out. */
export function mainHolderIn(heap: MapCell): MainHolder | undefined {
  let last = largestIn(heap);
  if (!last) return undefined;
  const path = [last];
  while (last.kind === 'object' || isPlumbing(last)) {
    const next = largestIn(last);
    if (!next || next.bytes < last.bytes * (path.some(isProgramsOwn) ? MOST : MUCH)) break;
    // The map draws a linked list as its first link over a crowd of the rest.
    if (
      last.kind === 'object' &&
      next.kind === 'crowd' &&
      !last.classObjectOf &&
      next.className === last.className
    ) {
      last = { ...next, objects: next.objects + 1, bytes: last.bytes, field: last.field };
      path.pop();
    } else last = next;
    path.push(last);
  }
  const [holder, ...below] = path.slice(Math.max(0, path.findLastIndex(isProgramsOwn)));
  // What spreads out at once still has a largest part.
  if (below.length === 0 && holder.kind === 'object') {
    const part = largestIn(holder);
    return { holder, contents: part, field: part?.field };
  }
  const contents = below.findLast((cell) => !isPlumbing(cell)) ?? below.at(-1);
  return { holder, contents, field: below[0]?.field };
}

/** Siblings of a class count as one crowd, however they are drawn, unless one of them is most of it. */
function largestIn(parent: MapCell): MapCell | undefined {
  const named = childrenOf(parent).filter(
    // Classes have nothing in common but being classes, so a crowd of them is no holder.
    ({ kind, className }) =>
      kind === 'object' || (['crowd', 'others'].includes(kind) && className !== 'java.lang.Class'),
  );
  const kinOf = (cell: MapCell) => (cell.classObjectOf ? cell.key : cell.className);
  return [...new Set(named.map(kinOf))]
    .map((kin) => asOne(named.filter((cell) => kinOf(cell) === kin)))
    .sort((a, b) => b.bytes - a.bytes)[0];
}

/** A map's nodes that share a bucket hold one another, and all of them hold its contents. */
const childrenOf = (parent: MapCell): MapCell[] =>
  (parent.children ?? []).flatMap((child) =>
    isPlumbing(child) && child.className === parent.className && child.children ? childrenOf(child) : child,
  );

function asOne(cells: MapCell[]): MapCell {
  const sum = (key: 'bytes' | 'objects') => cells.reduce((total, cell) => total + cell[key], 0);
  const [bytes, objects] = [sum('bytes'), sum('objects')];
  const { className, key, field } = cells[0];
  return (
    cells.find((cell) => cell.kind === 'object' && cell.bytes > MOST * bytes) ?? {
      kind: 'crowd',
      key,
      className,
      field: cells.length === 1 ? field : undefined,
      bytes,
      objects,
      children: cells.flatMap(({ children = [] }) => children),
    }
  );
}
