import { expect, test } from 'vitest';
import { answer } from '../../src/analyses/questions';
import { openHeap } from '../support/open-dump';
import { androidApp } from './android-app';

const BITMAP = 'android.graphics.Bitmap';

test('raw pixels are decoded in each format, and duplicates are found', async () => {
  const { dump, keep } = androidApp({ api: 25 });
  const bitmap = (bytes: number[], values = {}) =>
    dump.instance(BITMAP, {
      mWidth: 2,
      mHeight: 1,
      mRequestPremultiplied: true,
      mBuffer: dump.primitives('byte', Buffer.from(bytes)),
      ...values,
    });
  const colour = [255, 0, 0, 255, 0, 51, 0, 51];
  const all = [
    bitmap(colour),
    bitmap([0x00, 0xf8, 0x1f, 0x00]),
    bitmap([7, 200]),
    bitmap(colour),
    bitmap(colour, { mRecycled: true }),
  ];
  keep({ all: dump.array(all) });
  const heap = await openHeap(dump);
  const images = await Promise.all(
    all.map(({ hex }) => answer(heap, 'bitmapImage', { object: hex, longestSide: 10 })),
  );
  expect(images.map((image) => ('rgba' in image ? [...image.rgba] : image))).toEqual([
    [255, 0, 0, 255, 0, 255, 0, 51],
    [255, 0, 0, 255, 0, 0, 255, 255],
    [0, 0, 0, 7, 0, 0, 0, 200],
    [255, 0, 0, 255, 0, 255, 0, 51],
    { missing: 'recycled' },
  ]);
  const { rows, ...totals } = await answer(heap, 'bitmaps', {});
  expect(totals).toEqual({ count: 5, total: 4, bytes: 22, wastedBytes: 8 });
  expect(rows[0].bitmaps.map(({ address }) => address)).toEqual([all[0].hex, all[3].hex]);
  await expect(
    answer(heap.seenWith('masked'), 'bitmapImage', { object: all[0].hex, longestSide: 10 }),
  ).rejects.toThrow('only');
});

test('a modern dump has native sizes, compressed pictures and its versions', async () => {
  const { dump, keep, activity } = androidApp({ api: 35 });
  const png = (width: number) => dump.primitives('byte', [...Array(19).fill(0), width, 0, 0, 0, 10]);
  const bitmaps = [1n, 2n, 3n, 4n].map((mNativePtr) =>
    dump.instance(BITMAP, { mWidth: 20, mHeight: 10, mNativePtr }),
  );
  const dumpData = dump.instance(`${BITMAP}$DumpData`, {
    count: 3,
    format: 1,
    natives: dump.primitives('long', [1n, 2n, 3n, 4n]),
    buffers: dump.array([png(20), png(20), png(99), png(20)], 'byte[]'),
  });
  dump.class(BITMAP, { statics: { dumpData } });
  dump.class('sun.misc.Cleaner', { extends: 'java.lang.ref.PhantomReference' });
  for (const referent of bitmaps) {
    const registry = dump.instance('libcore.util.NativeAllocationRegistry', { size: 800n });
    const thunk = dump.instance('libcore.util.NativeAllocationRegistry$CleanerThunk', { this$0: registry });
    dump.root(dump.instance('sun.misc.Cleaner', { referent, thunk }));
  }
  const stuck = activity(true, { photos: dump.array(bitmaps.slice(0, 3)) });
  keep({ stuck, icon: bitmaps[3] });

  const heap = await openHeap(dump);
  expect(await answer(heap, 'objectVerdict', { object: stuck.hex })).toMatchObject({
    nativeBytes: 0,
    retainedNativeBytes: 2400,
  });
  expect((await answer(heap, 'leaks', {})).leaks).toMatchObject([{ retainedNativeBytes: 2400 }]);
  const { rows, wastedBytes } = await answer(heap, 'bitmaps', {});
  expect([wastedBytes, rows.map(({ copies, missing }) => missing ?? copies)]).toEqual([
    800,
    [2, 'mismatched', 'native'],
  ]);
  expect(await answer(heap, 'androidFacts', {})).toMatchObject({
    app: { package: 'com.example', versionCode: 412 },
    system: { api: 35, model: 'Pixel 8' },
    nativeBytes: 3200,
  });
});
