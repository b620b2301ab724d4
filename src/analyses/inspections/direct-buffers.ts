import { HolderKeys } from '../holders/holder-keys';
import { nativeMemory, offHeap } from '../off-heap';
import { columnsOf, RowsByKey, type Inspection } from './inspection';

export const directBuffers: Inspection = {
  title: 'Direct buffers',
  about:
    'Memory outside the Java heap that buffers refer to, by the field that holds them. Slices count once.',
  columns: columnsOf({
    holder: ['Held by', 'text'],
    kind: ['Kind', 'word'],
    largest: ['Largest', 'object'],
    buffers: ['Buffers', 'count'],
    views: ['Slices', 'count'],
    bytes: ['Off-heap', 'bytes'],
  }),
  async run(heap, task) {
    const { regions } = await nativeMemory(heap, task);
    const holderKeys = new HolderKeys(heap);
    const keys = await holderKeys.of(
      Uint32Array.from(regions, ({ buffer }) => buffer),
      task,
    );
    const byHolder = new RowsByKey<{
      holder: string;
      kind: string;
      largest: number;
      buffers: number;
      views: number;
      bytes: number;
    }>();
    regions.forEach(({ buffer, kind, bytes, views }, place) => {
      const row = byHolder.at(`${keys[place]} ${kind}`, () => {
        return {
          holder: holderKeys.name(keys[place]).holder,
          kind,
          largest: buffer,
          buffers: 0,
          views: 0,
          bytes: 0,
        };
      });
      row.buffers++;
      row.views += views;
      row.bytes += bytes;
    });
    return {
      summary: (await offHeap(heap, {}, task)).summary,
      rows: byHolder.largestFirst((row) => row.bytes),
    };
  },
};
