import { plural } from '../../heap/wording';
import { ROOT_KINDS } from '../../index/model';
import { checkpoint } from '../../index/task';
import { columnsOf, RowsByKey, type Inspection } from './inspection';

export const gcRoots: Inspection = {
  title: 'GC roots',
  about: 'What the runtime itself keeps alive, by kind of root and class.',
  columns: columnsOf({
    kind: ['Kind', 'word'],
    className: ['Class', 'class'],
    largest: ['Largest', 'object'],
    roots: ['Roots', 'count'],
    retainedBytes: ['Retained', 'bytes'],
  }),
  async run({ index, classes }, task) {
    const { rootObjects, rootKinds } = index.columns;
    const byKind = new RowsByKey<{
      kind: string;
      className: string;
      largest: number;
      roots: number;
      retainedBytes: number;
    }>();
    for (let place = 0; place < rootObjects.length; place++) {
      if (place % 256 === 0) await checkpoint(task, place / rootObjects.length);
      const [object, kind] = [rootObjects.get(place), ROOT_KINDS[rootKinds.get(place)]];
      const className = classes.of(object).name;
      const row = byKind.at(`${kind} ${className}`, () => ({
        kind,
        className,
        largest: object,
        roots: 0,
        retainedBytes: 0,
      }));
      const bytes = index.retainedBytesOf(object);
      row.roots++;
      row.retainedBytes += bytes;
      if (bytes > index.retainedBytesOf(row.largest)) row.largest = object;
    }
    return {
      summary: `${plural(index.summary.rootCount, 'object')} are roots. Local variables are not: their threads hold them.`,
      rows: byKind.largestFirst((row) => row.retainedBytes),
    };
  },
};
