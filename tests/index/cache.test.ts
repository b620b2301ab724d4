import { expect, test } from 'vitest';
import { loadIndex, saveIndex } from '../../src/index/cache';
import { Machine } from '../../src/index/machine/machine';
import type { IndexStore } from '../../src/storage/index-store';
import { coreModule, openIndex, sourceOf } from '../support/open-dump';
import { factsOf } from './facts';
import { randomHeap } from './random-heap';

/** Copies all that it is given, as a database does. */
function memoryStore() {
  const entries = new Map();
  const store: IndexStore = {
    async write(key, { manifest, parts }) {
      const copies = {};
      for (const [name, part] of Object.entries(parts)) {
        const chunks = [];
        for await (const chunk of part.stream(0, part.size)) chunks.push(chunk.slice());
        copies[name] = sourceOf(new Uint8Array(Buffer.concat(chunks)));
      }
      entries.set(key, { manifest: structuredClone(manifest), parts: copies });
    },
    read: async (key) => entries.get(key),
  };
  return { store, entries };
}

test.each(['jdk17', 'android'] as const)(
  'a cached %s index says all that the built one did',
  async (runtime) => {
    const { store } = memoryStore();
    const built = await openIndex(randomHeap(4, { runtime }));
    const expected = factsOf(built);
    await saveIndex(built, store, 'dump');
    const loaded = (await loadIndex(store, 'dump', new Machine(coreModule)))!;
    expect(factsOf(loaded)).toEqual(expected);
    expect(loaded.tables).toEqual(built.tables);
    expect(factsOf(built)).toEqual(expected);
  },
);

test('an index of another format version is not used', async () => {
  const { store, entries } = memoryStore();
  await saveIndex(await openIndex(randomHeap(4)), store, 'dump');
  entries.get('dump').manifest.formatVersion--;
  expect(await loadIndex(store, 'dump', new Machine(coreModule))).toBeUndefined();
});
