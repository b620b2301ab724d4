import { packageOf } from '../../heap/obj';
import { formatBytes } from '../../heap/wording';
import { familyAt } from '../dominators/family';
import { DominatorView, ROOT_RANK } from '../dominators/view';
import { growthProfile, type Owner } from '../growth/growth-profile';
import { columnsOf, RowsByKey, type Inspection } from './inspection';

const LEAST_SHARE = 0.01;

export const topConsumers: Inspection = {
  title: 'Top consumers',
  about: 'The fields, top-level objects, classes and packages that retain at least 1% of the heap.',
  columns: columnsOf({
    by: ['By', 'word'],
    name: ['Name', 'text'],
    object: ['Largest', 'object'],
    objects: ['Objects', 'count'],
    retainedBytes: ['Retained', 'bytes'],
  }),
  async run(heap, task) {
    const view = await DominatorView.of(heap.index);
    const { largest, crowds, bytes: inUse } = await familyAt(view, { owner: ROOT_RANK, path: [] }, task);
    const rows = new RowsByKey<{
      by: string;
      name: string;
      object?: number;
      objects: number;
      retainedBytes: number;
    }>();
    function add(
      by: string,
      name: string,
      key: unknown,
      object: number | undefined,
      objects: number,
      bytes: number,
    ) {
      const row = rows.at(`${by} ${key}`, () => ({ by, name, object, objects: 0, retainedBytes: 0 }));
      row.objects += objects;
      row.retainedBytes += bytes;
    }
    // A field is never below itself, so no byte counts twice in its row.
    function addFields({ children }: Owner): void {
      for (const owner of children.toSorted((a, b) => b.bytes - a.bytes)) {
        add('field', owner.field, owner.field, heap.find(owner.address!), owner.ownObjects, owner.bytes);
        addFields(owner);
      }
    }
    addFields((await growthProfile(heap, {}, task)).owners);
    for (const { object, bytes } of largest) {
      const { name } = heap.classes.subjectOf(object);
      add('object', name, object, object, 1, bytes);
    }
    for (const { group, members, bytes, largest } of crowds) {
      const { name } = heap.classes.all[group];
      add('class', name, name, view.objectAt(largest), members, bytes);
      add('package', packageOf(name) || '(none)', packageOf(name), view.objectAt(largest), members, bytes);
    }
    const large = rows
      .largestFirst((row) => row.retainedBytes)
      .filter((row) => row.retainedBytes >= LEAST_SHARE * inUse);
    return {
      summary: `Four ways to divide the ${formatBytes(inUse)} in use. A field includes the fields below it.`,
      rows: ['field', 'object', 'class', 'package'].flatMap((by) => large.filter((row) => row.by === by)),
    };
  },
};
