import type { MapCell } from '../../analyses/dominator-map';

/** The one thing that retains the most, as a person would name it. */
export interface MainHolder {
  holder: MapCell;
  /** The holder's field that leads to `contents`. */
  field?: string;
  /** What most of it is made of. */
  contents?: MapCell;
  /** `contents` is the first link of a list. */
  isList?: boolean;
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

/** Classes have nothing in common but being classes, so a crowd of them is no holder. */
const largestIn = ({ children = [] }: MapCell) =>
  children.find(({ kind, className }) => kind === 'object' || (kind === 'crowd' && className !== 'java.lang.Class'));

/** Goes down the whole heap's map along its largest branch, to where the bytes spread out. */
export function mainHolderIn(heap: MapCell): MainHolder | undefined {
  const top = largestIn(heap);
  if (!top) return undefined;
  const path = [top];
  let isList = false;
  for (let last = top; last.kind === 'object' || isPlumbing(last); path.push(last)) {
    const next = largestIn(last);
    if (!next || next.bytes < last.bytes * (path.some(isProgramsOwn) ? MOST : MUCH)) break;
    isList = last.kind === 'object' && next.address !== undefined && classOf(next) === classOf(last) && !last.classObjectOf;
    if (isList) break;
    last = next;
  }
  const at = Math.max(0, path.slice(0, isList ? -1 : undefined).findLastIndex(isProgramsOwn));
  const [holder, ...below] = path.slice(at);
  const contents = isList ? below.at(-1) : (below.findLast((cell) => !isPlumbing(cell)) ?? below.at(-1));
  return { holder, contents, isList, field: below[0]?.field };
}
