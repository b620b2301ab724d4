import { expect, test } from 'vitest';
import { Heap } from '../../src/heap/heap';
import { KeptValues } from '../../src/sql/reading/kept-values';
import { HprofBuilder } from '../support/hprof-builder';
import { openIndex, sourceOf } from '../support/open-dump';
import { seededRandom } from '../support/random';
import { querying } from './querying';

const ITEMS = 20_000;
const MOST_MISSES = 8;

test.each(['jdk6', 'jdk17'])('scattered values are streamed once, and read the same: %s', async (runtime) => {
  const random = seededRandom(3);
  const dump = new HprofBuilder({ runtime, shuffle: 5 });
  const items = Array.from({ length: ITEMS }, (_, id) => ({
    id,
    name: `${random.pick(['a', 'é', '客'])}${random.below(50)}`,
  }));
  dump.root(dump.array(items.map((item) => dump.instance('app.Item', item))));
  const bytes = dump.bytes();
  const source = sourceOf(bytes, 4096);
  let reads = 0;
  const kept = new KeptValues(
    { ...source, read: (at, length) => (reads++, source.read(at, length)) },
    MOST_MISSES,
  );
  const heap = new Heap(await openIndex(bytes), kept.file);
  kept.serve(heap.reader);
  const { rows } = await querying(heap);

  const sums = new Map();
  for (const { id, name } of items) sums.set(name, (sums.get(name) ?? 0) + id);
  expect(new Map(await rows('SELECT toString(name), SUM(id) FROM app.Item GROUP BY 1'))).toEqual(sums);
  expect(bytes.length / 2 ** 15).toBeGreaterThan(5 * MOST_MISSES);
  expect(reads).toBeLessThan(3 * MOST_MISSES);
});
