import { FULL_MAP_CELLS } from '../analyses/dominators/node';
import { rememberTopOfTree } from '../analyses/dominators/tree';
import { largestByClass } from '../analyses/listing/largest-by-class';
import { answer } from '../analyses/questions';
import type { Heap } from '../heap/heap';

/**
 * What the first clicks on any dump ask, and each takes a pass over the heap to answer. Worked out before the index
 * is saved, the results are cached with it, so they come at once after every reopening too.
 */
export const FIRST_CLICKS: ((heap: Heap) => Promise<unknown>)[] = [
  rememberTopOfTree,
  (heap) => answer(heap, 'leakSuspects', { brief: true }),
  (heap) => answer(heap, 'outOfMemory', { brief: true }),
  (heap) => largestByClass(heap.index, {}),
  (heap) => answer(heap, 'dominatorMap', { mostCells: FULL_MAP_CELLS, exploreCrowds: true }),
  (heap) => answer(heap, 'histogram', { groupBy: 'package', limit: 0 }),
  (heap) => answer(heap, 'histogram', { groupBy: 'loader', limit: 0 }),
];
