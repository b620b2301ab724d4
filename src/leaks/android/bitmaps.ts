import { instancesOf } from '../../analyses/listing/instances';
import { pageOf, type Paging } from '../../analyses/listing/paging';
import { sumOf } from '../../analyses/listing/sum';
import type { Heap } from '../../heap/heap';
import { perDump } from '../../heap/memo';
import type { Obj } from '../../heap/obj';
import { Refusal } from '../../heap/refusal';
import type { ObjectId } from '../../index/model';
import { checkpoint, type Task } from '../../index/task';
import { sha1 } from '../finding/fingerprint';
import { nativeSizesOf } from './native-sizes';
import { BITMAP, pixelsOf, sizeOfBitmap, toRgba, type BitmapSize, type Missing } from './pixels';

/** One picture, and every bitmap that holds it. */
export interface BitmapRow extends Partial<BitmapSize> {
  /** The first few. */
  bitmaps: Obj[];
  copies: number;
  /** The pixels of one copy, in the Java heap or outside it. */
  bytes: number;
  wastedBytes: number;
  missing?: Missing;
}

export interface Bitmaps {
  /** Of the reachable bitmaps. */
  count: number;
  bytes: number;
  wastedBytes: number;
  note?: string;
  total: number;
  /** Duplicates first, then the largest. */
  rows: BitmapRow[];
}

type Picture = Omit<BitmapRow, 'bitmaps'> & { objects: ObjectId[] };

const MOST_COPIES_LISTED = 8;

const picturesOf = perDump(async (heap: Heap, task: Task) => {
  const { index, reader } = heap;
  const native = await nativeSizesOf(heap, task);
  const all = await instancesOf(heap, [BITMAP], task);
  const pictures = new Map<string | ObjectId, Picture>();
  const arrays = new Set<ObjectId>();
  for (const [place, bitmap] of all.entries()) {
    await checkpoint(task, place / all.length);
    const size = sizeOfBitmap(heap, bitmap);
    if (!size || index.strengthOf(bitmap) === 'unreachable') continue;
    const pixels = pixelsOf(heap, bitmap, size);
    const missing = 'missing' in pixels ? pixels.missing : undefined;
    const bytes =
      'bytesPerPixel' in pixels
        ? index.lengthOf(pixels.array)
        : missing === 'recycled'
          ? 0
          : native.of(bitmap);
    // Two bitmaps over one buffer waste nothing.
    const isShared = 'array' in pixels && arrays.size === arrays.add(pixels.array).size;
    const key =
      'array' in pixels
        ? `${size.width} ${size.height} ${await sha1(reader.elementBytes(pixels.array, 0, Infinity))}`
        : bitmap;
    const picture = pictures.get(key) ?? {
      ...size,
      copies: 0,
      bytes,
      wastedBytes: 0,
      ...(missing && { missing }),
      objects: [],
    };
    if (picture.copies++ > 0 && !isShared) picture.wastedBytes += bytes;
    picture.objects.push(bitmap);
    pictures.set(key, picture);
  }
  return [...pictures.values()].sort((a, b) => b.wastedBytes - a.wastedBytes || b.bytes - a.bytes);
});

export async function bitmaps(heap: Heap, paging: Paging, task: Task): Promise<Bitmaps> {
  heap.reader.requireFile();
  const pictures = await picturesOf(heap, task);
  const sum = (of: (picture: Picture) => number) => sumOf(pictures, of);
  const [native, mismatched] = ['native', 'mismatched'].map((why) =>
    sum(({ missing }) => Number(missing === why)),
  );
  const note = [
    native > 0 &&
      `The pixels of ${native} are outside the dump, so they cannot be drawn or compared. From Android 15, "am dumpheap -b png" includes them.`,
    mismatched > 0 && `The pixels given for ${mismatched} are of another size, and were not used.`,
  ]
    .filter(Boolean)
    .join(' ');
  return {
    count: sum(({ copies }) => copies),
    bytes: sum(({ bytes, wastedBytes }) => bytes + wastedBytes),
    wastedBytes: sum(({ wastedBytes }) => wastedBytes),
    ...(note && { note }),
    total: pictures.length,
    rows: pageOf(pictures, paging).map(({ objects, width, height, ...row }) => ({
      ...(heap.visibility !== 'none' && { width, height }),
      ...row,
      bitmaps: objects.slice(0, MOST_COPIES_LISTED).map((object) => heap.obj(object)),
    })),
  };
}

export type BitmapImage =
  | (BitmapSize & { rgba: Uint8ClampedArray<ArrayBuffer> })
  | { type: string; encoded: Uint8Array<ArrayBuffer> }
  | { missing: Missing };

/** Raw pixels are thinned to about `longestSide`. */
export function bitmapImage(heap: Heap, args: { object: string; longestSide: number }): BitmapImage {
  const { reader } = heap;
  // Nothing can tell a credential in a picture, so it is all or nothing.
  if (heap.visibility !== 'all') throw new Refusal('Pictures are shown only where every value may be seen.');
  reader.requireFile();
  const bitmap = heap.resolve(args.object);
  const size = sizeOfBitmap(heap, bitmap);
  if (!size) throw new Refusal(`${args.object} is not a bitmap with a size.`);
  const pixels = pixelsOf(heap, bitmap, size);
  if ('missing' in pixels) return pixels;
  const bytes = reader.elementBytes(pixels.array, 0, Infinity);
  if ('type' in pixels) return { type: pixels.type, encoded: new Uint8Array(bytes) };
  const premultiplied =
    (reader.number(bitmap, 'mRequestPremultiplied') ?? reader.number(bitmap, 'mIsPremultiplied')) !== 0;
  const stride = Math.max(1, Math.floor(Math.max(size.width, size.height) / args.longestSide));
  return toRgba(bytes, { ...size, ...pixels, premultiplied }, stride);
}
