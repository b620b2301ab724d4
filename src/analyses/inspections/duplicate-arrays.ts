import { readInFileOrder } from '../../heap/bulk-read';
import { STRING } from '../../heap/strings';
import { formatBytes, plural } from '../../heap/wording';
import { SHARED_PLACE } from '../../index/columns';
import { SHAPE_KINDS } from '../../index/model';
import { HolderKeys } from '../holders/holder-keys';
import { objectsOfShapes } from '../listing/selection';
import { inBatches, stagesOf } from '../../index/stages';
import { duplicatesAmong, Fingerprints, onlyReachable } from '../waste/duplicates';
import { columnsOf, type Inspection } from './inspection';

export const duplicateArrays: Inspection = {
  title: 'Duplicate arrays',
  about: 'Primitive arrays with equal contents, other than those of strings.',
  columns: columnsOf({
    example: ['Array', 'object'],
    holder: ['Mostly held by', 'text'],
    count: ['Copies', 'count'],
    wastedBytes: ['Wasted', 'bytes'],
  }),
  async run(heap, task) {
    const { index, reader, classes } = heap;
    const { kind, reachableObjects, classId, shallowBytes } = index.shapes;
    reader.requireFile();
    const [listing, holding, reading, grouping] = stagesOf(task, 1, 2, 6, 1);
    // Equal arrays have one shape, but for the Android heap that they are in.
    const fewest = index.summary.android ? 1 : 2;
    const wanted = kind.map((place, shape) =>
      Number(SHAPE_KINDS[place] === 'primitive array' && reachableObjects[shape] >= fewest),
    );
    const all = await objectsOfShapes(index, wanted, { signal: task.signal });
    let kept = 0;
    await index.machine.hold(Object.values(index.pick('shapeByObject', 'referrerByObject')), () =>
      inBatches(all.length, listing, (from, to) => {
        for (const array of all.subarray(from, to)) {
          const only = index.columns.referrerByObject.get(array);
          const referrers = only < SHARED_PLACE ? undefined : index.referrersOf(array);
          if (referrers?.count === 0 || classes.of(referrers?.at(0) ?? only).name !== STRING)
            all[kept++] = array;
        }
      }),
    );
    const holderKeys = new HolderKeys(heap);
    const [arrays, keys] = onlyReachable(
      all.subarray(0, kept),
      await holderKeys.of(all.subarray(0, kept), holding),
    );
    const prints = new Fingerprints(arrays);
    const take = (bytes: Uint8Array, place: number, shape: number) => {
      prints.take(place, bytes, 0, bytes.length, classId[shape]);
      prints.bytes[place] = shallowBytes[shape];
    };
    await readInFileOrder(reader, arrays, take, reading);
    const { copies, wastedBytes, groups } = await duplicatesAmong(heap, prints, holderKeys, keys, grouping);
    return {
      summary: `${plural(copies, 'array repeats', 'arrays repeat')} another, which wastes ${formatBytes(wastedBytes)}.`,
      rows: groups.map(({ holders: [{ example, holder }], ...group }) => ({ example, holder, ...group })),
    };
  },
};
