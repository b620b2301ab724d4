import type { Heap } from '../../heap/heap';
import { formatAddress, packageOf } from '../../heap/obj';
import { BOOT_LOADER, type ClassRecord, type ObjectId } from '../../index/model';
import { retainedBytesByGroup } from '../../index/retained-by-group';
import type { Task } from '../../index/task';
import { nameFilter } from '../listing/name-filter';
import { pageOf, type Paging } from '../listing/paging';

export interface HistogramArgs extends Paging {
  /** Part of a class name, in any case, or a regular expression. A package or a loader sums only the classes that match. */
  filter?: string;
  groupBy?: 'class' | 'package' | 'loader';
  /** Default `retained`. Numbers descend and names ascend, unless `reverse`. */
  sortBy?: 'retained' | 'shallow' | 'objects' | 'name';
  reverse?: boolean;
  /** Counts the garbage instead, which retains only itself. */
  unreachable?: boolean;
}

export interface HistogramRow {
  /** The class, the package, or the loader's class. */
  className: string;
  /** Of the class object or the loader. A package has none. */
  address?: string;
  objects: number;
  shallowBytes: number;
  retainedBytes: number;
  /** In a package's or a loader's row: how many classes it sums. */
  classes?: number;
}

export interface Histogram {
  /** Rows, over all pages. */
  total: number;
  /** Summed over all pages. */
  objects: number;
  shallowBytes: number;
  rows: HistogramRow[];
}

/** A row, with the class that gives it its name and address once it is on a page. */
interface Group extends HistogramRow {
  member: ClassRecord;
}

const ORDERS: Record<NonNullable<HistogramArgs['sortBy']>, (a: Group, b: Group) => number> = {
  retained: (a, b) => b.retainedBytes - a.retainedBytes,
  shallow: (a, b) => b.shallowBytes - a.shallowBytes,
  objects: (a, b) => b.objects - a.objects,
  name: (a, b) => (a.className < b.className ? -1 : Number(a.className > b.className)),
};

export async function histogram(heap: Heap, args: HistogramArgs, task: Task): Promise<Histogram> {
  const { filter = '', groupBy = 'class', sortBy = 'retained', reverse = false, unreachable = false } = args;
  const groups = await heap.cached(
    `histogram ${groupBy} ${unreachable} ${groupBy === 'class' ? '' : filter}`,
    () => groupsOf(heap, groupBy, unreachable, groupBy === 'class' ? '' : filter, task),
  );
  const matches = nameFilter(groupBy === 'class' ? filter : '', classNames(heap));
  const rows = groups
    .filter((group) => matches(group.className))
    .sort((a, b) => ORDERS[sortBy](a, b) || ORDERS.name(a, b));
  if (reverse) rows.reverse();
  return {
    total: rows.length,
    objects: rows.reduce((sum, row) => sum + row.objects, 0),
    shallowBytes: rows.reduce((sum, row) => sum + row.shallowBytes, 0),
    rows: pageOf(rows, args).map(({ member, classes, ...row }) => {
      if (groupBy === 'class') return { ...row, address: formatAddress(member.address) };
      return groupBy === 'loader'
        ? { ...row, classes, address: heap.addressOf(member.loader) }
        : { ...row, classes };
    }),
  };
}

const classNames = (heap: Heap) => heap.classes.all.map(({ name }) => name);

/** Sums the classes that pass the filter. By class it reads no column, because the index has the retained sizes. */
async function groupsOf(
  heap: Heap,
  groupBy: string,
  unreachable: boolean,
  filter: string,
  task: Task,
): Promise<Group[]> {
  const { index, classes } = heap;
  const { shapes } = index;
  const matches = nameFilter(filter, classNames(heap));
  const groups: Group[] = [];
  const placeByKey = new Map<string | number, number>();
  const placeByClass = classes.all.map((member) => {
    if (!matches(member.name)) return undefined;
    const key =
      groupBy === 'class' ? member.id : groupBy === 'loader' ? member.loader : packageOf(member.name);
    if (!placeByKey.has(key)) {
      const className =
        groupBy === 'class'
          ? member.name
          : groupBy === 'loader'
            ? loaderName(heap, member.loader)
            : key || '(default package)';
      placeByKey.set(key, groups.length);
      groups.push({
        className: String(className),
        member,
        objects: 0,
        shallowBytes: 0,
        retainedBytes: 0,
        classes: 0,
      });
    }
    return placeByKey.get(key);
  });

  const counted = new Set<number>();
  for (const [shape, classId] of shapes.classId.entries()) {
    const objects = unreachable
      ? shapes.objects[shape] - shapes.reachableObjects[shape]
      : shapes.reachableObjects[shape];
    const place = placeByClass[classId];
    if (objects === 0 || place === undefined) continue;
    const group = groups[place];
    group.objects += objects;
    group.shallowBytes += objects * shapes.shallowBytes[shape];
    if (!counted.has(classId)) group.classes!++;
    counted.add(classId);
  }

  let retained: ArrayLike<number> = index.retainedBytesByClass;
  if (unreachable) {
    retained = groups.map((group) => group.shallowBytes);
  } else if (groupBy !== 'class') {
    // One more group takes the classes that the filter left out.
    const groupByShape = shapes.classId.map((classId) => placeByClass[classId] ?? groups.length);
    const sum = () => retainedBytesByGroup(index, groupByShape, groups.length + 1, task);
    retained = await (filter === '' ? heap.remember(`retained by ${groupBy}`, sum) : sum());
  }
  for (const [place, group] of groups.entries()) group.retainedBytes = retained[place];
  return groups.filter((group) => group.objects > 0);
}

function loaderName(heap: Heap, loader: ObjectId): string {
  return loader === BOOT_LOADER ? '(boot loader)' : heap.classes.of(loader).name;
}
