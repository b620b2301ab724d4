import { expect, test, vi } from 'vitest';
import { answer } from '../../src/analyses/questions';
import { HprofBuilder, RUNTIMES } from '../support/hprof-builder';
import { openHeap } from '../support/open-dump';
import { chainTo, contentsOf, withoutFile } from '../support/asking';

test.each(Object.keys(RUNTIMES))('strings are read and searched in the layout of %s', async (runtime) => {
  const dump = new HprofBuilder({ runtime, shuffle: 1 });
  const texts = ['', 'ascii', 'naïve', '顧客', 'aaab', '\u0100\u0001', 'x'.repeat(300)];
  const array = dump.root(dump.array(texts));
  const heap = await openHeap(dump);
  expect(await contentsOf(heap, array.hex)).toEqual(texts.map((text) => text.slice(0, 200)));
  // The last few would match across two characters' bytes, or in the padding of a shared array.
  for (const text of ['a', 'ïv', '客', 'aab', '\u0101', '\0', '<', '>']) {
    const { objects } = await answer(heap, 'findObjects', { text });
    expect(objects.map((found) => found.text).sort(), text).toEqual(
      texts.filter((each) => each.includes(text)).sort(),
    );
  }
  expect((await answer(heap, 'findObjects', { text: 'asci', exactMatch: true })).total).toBe(0);
  const [long] = (await answer(heap, 'findObjects', { text: 'xx' })).objects;
  expect(long.textLength).toBe(300);
  expect(await answer(heap, 'arrayContents', { object: long.address, offset: 298 })).toMatchObject({
    text: 'xx',
    total: 300,
  });
});

test('Android’s collections', async () => {
  const dump = new HprofBuilder({ runtime: 'android' });
  const [deleted, inMap, inSparse] = ['java.lang.Object', 'app.A', 'app.B'].map((name) =>
    dump.instance(name),
  );
  dump.class('android.util.SparseArray', { statics: { DELETED: deleted } });
  const map = dump.instance('android.util.ArrayMap', {
    mArray: dump.array(['a', 'one', 'b', inMap, null, null]),
    mSize: 2,
  });
  const bundle = dump.instance('android.os.BaseBundle', { mMap: map });
  const sparse = dump.instance('android.util.SparseArray', {
    mKeys: dump.primitives('int', [3, 5, 8, 0]),
    mValues: dump.array(['three', deleted, inSparse, null]),
    mSize: 3,
  });
  dump.class('app.Main', { statics: { bundle, sparse } });
  const heap = await openHeap(dump);
  expect(await contentsOf(heap, bundle.hex)).toEqual(['a=one', 'b=app.A']);
  expect(await answer(heap, 'collectionContents', { object: map.hex })).toMatchObject({
    total: 2,
    capacity: 3,
  });
  expect(await contentsOf(heap, sparse.hex)).toEqual(['3=three', '8=app.B']);
  expect(await contentsOf(heap.seenWith('none'), sparse.hex)).toEqual([
    '[hidden]=java.lang.String',
    '[hidden]=app.B',
  ]);
  expect(await chainTo(heap, inMap.hex)).toEqual(['Main.bundle', 'bundle["b"]']);
  expect(await chainTo(heap, inSparse.hex)).toEqual(['Main.sparse', 'sparse[8]']);
});

test('damaged collections end, and say what is wrong', async () => {
  const dump = new HprofBuilder();
  const first = dump.instance('java.util.HashMap$Node', { key: 'a', value: '1' });
  first.set({ next: dump.instance('java.util.HashMap$Node', { key: 'b', value: '2', next: first }) });
  const circular = dump.instance('java.util.HashMap', { table: dump.array([first, first]), size: 2e9 });
  const overfull = dump.arrayList(['x']).set({ size: 2e9 });
  const wrapsItself = dump.instance('java.util.Collections$UnmodifiableCollection');
  wrapsItself.set({ c: wrapsItself });
  const knot = dump.instance('java.util.TreeMap$Entry', { key: 'k', value: 'v' });
  const tree = dump.instance('java.util.TreeMap', { root: knot.set({ left: knot, right: knot }), size: 1 });
  const heap = await openHeap(dump);
  expect(await contentsOf(heap, circular.hex)).toEqual(['a=1', 'b=2']);
  expect((await answer(heap, 'collectionContents', { object: circular.hex })).warning).toMatch(
    /2000000000.*holds 2/,
  );
  expect(await contentsOf(heap, overfull.hex)).toEqual(['x']);
  expect(await contentsOf(heap, tree.hex)).toEqual(['k=v']);
  await expect(contentsOf(heap, wrapsItself.hex)).rejects.toMatchObject({ name: 'Refusal' });
});

test('a map is listed without the file, and in full after a read has failed', async () => {
  const dump = new HprofBuilder();
  const map = dump.root(dump.hashMap({ a: '1', b: '2', c: '3' }));
  const heap = await openHeap(dump);
  expect(await contentsOf(withoutFile(heap), map.hex)).toEqual(
    Array(3).fill('java.lang.String=java.lang.String'),
  );
  await contentsOf(heap, map.hex, { limit: 1 });
  vi.spyOn(heap.index, 'edgeAt').mockImplementationOnce(() => expect.unreachable('unreadable'));
  await expect(contentsOf(heap, map.hex)).rejects.toThrow('unreadable');
  expect(await contentsOf(heap, map.hex)).toEqual(['a=1', 'b=2', 'c=3']);
});

test('arrays page as values, hex and text', async () => {
  const dump = new HprofBuilder();
  const longs = dump.primitives('long', [1n, -1n, 2n ** 60n]);
  const bytes = dump.primitives('byte', Buffer.from('aé顧😀z'));
  const heap = await openHeap(dump);
  const page = (array, args) => answer(heap, 'arrayContents', { object: array.hex, ...args });
  expect((await page(longs, {})).values).toEqual([1, -1, '1152921504606846976']);
  expect((await page(longs, { as: 'hex', offset: 1, limit: 1 })).hex).toEqual(['ffffffffffffffff']);
  await expect(page(longs, { as: 'text' })).rejects.toThrow(/cannot be shown as text/);
  const pages = await Promise.all(
    [0, 2, 4, 6, 8, 10, 12].map((offset) => page(bytes, { as: 'text', offset, limit: 2 })),
  );
  expect(pages.map(({ text }) => text).join('')).toBe('aé顧😀z');
  await expect(answer(withoutFile(heap), 'arrayContents', { object: bytes.hex })).rejects.toMatchObject({
    name: 'FileNeeded',
  });
});
