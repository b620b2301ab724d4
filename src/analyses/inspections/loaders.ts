import type { Heap } from '../../heap/heap';
import { simpleName } from '../../heap/obj';
import { plural } from '../../heap/wording';
import { BOOT_LOADER, type ObjectId } from '../../index/model';
import { checkpoint } from '../../index/task';
import { instancesOf } from '../listing/instances';
import { sumOf } from '../listing/sum';
import { columnsOf, RowsByKey, type Inspection } from './inspection';

/** The reachable classes but arrays, with their reachable instances. */
function liveClasses({ index, classes }: Heap) {
  const { classId, reachableObjects, shallowBytes } = index.shapes;
  const tallies = classes.all.map((record) => ({ record, instances: 0, shallowBytes: 0 }));
  reachableObjects.forEach((objects, shape) => {
    tallies[classId[shape]].instances += objects;
    tallies[classId[shape]].shallowBytes += objects * shallowBytes[shape];
  });
  return tallies.filter(({ record }) => !record.elementType && index.rankOf(record.object) !== undefined);
}

export const classLoaders: Inspection = {
  title: 'Class loaders',
  about: 'Each loader with its classes, their instances, and what it retains.',
  columns: columnsOf({
    loader: ['Loader', 'object'],
    parent: ['Parent', 'object'],
    classes: ['Classes', 'count'],
    instances: ['Instances', 'count'],
    shallowBytes: ['Their size', 'bytes'],
    retainedBytes: ['Retained', 'bytes'],
  }),
  async run(heap, task) {
    const { index, reader } = heap;
    const blank = (loader: ObjectId) => ({
      loader,
      parent: reader.reference(loader, 'java.lang.ClassLoader#parent'),
      classes: 0,
      instances: 0,
      shallowBytes: 0,
      retainedBytes: index.retainedBytesOf(loader),
    });
    const byLoader = new RowsByKey<ReturnType<typeof blank>>();
    for (const loader of await instancesOf(heap, ['java.lang.ClassLoader'], task)) {
      if (index.rankOf(loader) !== undefined) byLoader.at(loader, () => blank(loader));
      await checkpoint(task);
    }
    for (const { record, instances, shallowBytes } of liveClasses(heap)) {
      const row = byLoader.at(record.loader, () => blank(record.loader));
      row.classes++;
      row.instances += instances;
      row.shallowBytes += shallowBytes;
    }
    const rows = byLoader.largestFirst((row) => row.retainedBytes);
    const classes = plural(
      sumOf(rows, (row) => row.classes),
      'class',
      'classes',
    );
    return { summary: `${plural(rows.length, 'loader')} with ${classes}, not counting arrays.`, rows };
  },
};

export const duplicateClasses: Inspection = {
  title: 'Duplicate classes',
  about: 'Classes that several loaders have defined, as after a redeployment that leaked.',
  columns: columnsOf({
    className: ['Class', 'class'],
    loaders: ['Loaders', 'text'],
    copies: ['Copies', 'count'],
    instances: ['Instances', 'count'],
  }),
  async run(heap) {
    const nameOfLoader = (loader: ObjectId) =>
      loader === BOOT_LOADER
        ? 'boot loader'
        : `${simpleName(heap.classes.of(loader).name)} ${heap.addressOf(loader)}`;
    const byName = new RowsByKey<ReturnType<typeof liveClasses>>();
    for (const live of liveClasses(heap)) byName.at(live.record.name, () => []).push(live);
    const rows = byName
      .largestFirst((copies) => copies.length)
      // Old JVMs give hidden classes of one loader the same name.
      .filter((copies) => copies.some(({ record }) => record.loader !== copies[0].record.loader))
      .map((copies) => ({
        className: copies[0].record.name,
        loaders:
          copies
            .slice(0, 3)
            .map(({ record }) => nameOfLoader(record.loader))
            .join(', ') + (copies.length > 3 ? ', …' : ''),
        copies: copies.length,
        instances: sumOf(copies, ({ instances }) => instances),
      }));
    const summary =
      rows.length > 0
        ? `${plural(rows.length, 'class is', 'classes are')} defined by more than one loader.`
        : 'No class is defined by more than one loader.';
    return { summary, rows };
  },
};
