import { viewOf } from '../../bytes/ranges';
import type { Heap } from '../../heap/heap';
import { perDump } from '../../heap/memo';
import type { ObjectId, RawValue } from '../../index/model';

export const BITMAP = 'android.graphics.Bitmap';

export interface BitmapSize {
  width: number;
  height: number;
}

export type Missing = 'recycled' | 'native' | 'mismatched';

/** Where a bitmap's pixels are: as Android kept them until API 25, or as `am dumpheap -b` compressed them from API 35. */
export type Pixels =
  { array: ObjectId; bytesPerPixel: number } | { array: ObjectId; type: string } | { missing: Missing };

const IMAGE_TYPES = ['image/jpeg', 'image/png', 'image/webp', 'image/webp', 'image/webp'];
const PNG_SIZE_AT = 16;

export function sizeOfBitmap(heap: Heap, object: ObjectId): BitmapSize | undefined {
  if (!heap.file || !heap.classes.isA(object, BITMAP)) return undefined;
  const [width, height] = ['mWidth', 'mHeight'].map((name) => heap.reader.number(object, name) ?? 0);
  return width > 0 && height > 0 ? { width, height } : undefined;
}

const isBytes = ({ index, classes }: Heap, array: unknown): array is ObjectId =>
  typeof array === 'number' &&
  index.kindOf(array) === 'primitive array' &&
  classes.of(array).elementType === 'byte';

export function pixelsOf(heap: Heap, bitmap: ObjectId, { width, height }: BitmapSize): Pixels {
  const { reader, index } = heap;
  if (reader.number(bitmap, 'mRecycled')) return { missing: 'recycled' };
  const buffer = reader.reference(bitmap, 'mBuffer');
  if (isBytes(heap, buffer)) {
    // A bitmap that was reused for a smaller picture keeps its larger buffer.
    const bytesPerPixel = [4, 2, 1].find((bytes) => bytes * width * height <= index.lengthOf(buffer));
    return bytesPerPixel ? { array: buffer, bytesPerPixel } : { missing: 'mismatched' };
  }
  const { arrays, type } = compressedCopies(heap);
  const array = arrays.get(reader.primitive(bitmap, 'mNativePtr'));
  if (array === undefined || !type) return { missing: 'native' };
  if (type !== 'image/png') return { array, type };
  // A native address can be given to another bitmap while the dump is being made.
  const size = viewOf(reader.elementBytes(array, PNG_SIZE_AT, PNG_SIZE_AT + 8));
  const fits = size.byteLength === 8 && size.getUint32(0) === width && size.getUint32(4) === height;
  return fits ? { array, type } : { missing: 'mismatched' };
}

const compressedCopies = perDump((heap: Heap) => {
  const { reader } = heap;
  const data = reader.staticReference(BITMAP, 'dumpData');
  const [natives, buffers] = ['natives', 'buffers'].map((name) => reader.reference(data, name));
  const arrays = new Map<RawValue | undefined, ObjectId>();
  if (natives !== undefined && buffers !== undefined) {
    reader.elements(natives, 0, reader.number(data, 'count') ?? 0).forEach((pointer, place) => {
      const array = reader.elementAt(buffers, place);
      if (isBytes(heap, array)) arrays.set(pointer, array);
    });
  }
  return { arrays, type: IMAGE_TYPES[reader.number(data, 'format') ?? -1] };
});

interface RawFormat extends BitmapSize {
  bytesPerPixel: number;
  premultiplied: boolean;
}

/** Straight RGBA, as a canvas takes it, from every `stride`th pixel of every `stride`th row. */
export function toRgba(
  bytes: Uint8Array,
  { width, height, bytesPerPixel, premultiplied }: RawFormat,
  stride: number,
) {
  const size = { width: Math.ceil(width / stride), height: Math.ceil(height / stride) };
  const rgba = new Uint8ClampedArray(size.width * size.height * 4);
  for (let y = 0, out = 0; y < height; y += stride) {
    for (let x = 0; x < width; x += stride, out += 4) {
      const at = (y * width + x) * bytesPerPixel;
      if (bytesPerPixel === 1) {
        rgba[out + 3] = bytes[at];
      } else if (bytesPerPixel === 2) {
        const pixel = bytes[at] | (bytes[at + 1] << 8);
        rgba[out] = ((pixel >> 11) * 255) / 31;
        rgba[out + 1] = (((pixel >> 5) & 63) * 255) / 63;
        rgba[out + 2] = ((pixel & 31) * 255) / 31;
        rgba[out + 3] = 255;
      } else {
        const alpha = (rgba[out + 3] = bytes[at + 3]);
        const scale = premultiplied && alpha > 0 ? 255 / alpha : 1;
        for (let channel = 0; channel < 3; channel++) rgba[out + channel] = bytes[at + channel] * scale;
      }
    }
  }
  return { ...size, rgba };
}
