import { objectsOfShapes } from '../../analyses/listing/selection';
import type { ByteSource } from '../../bytes/byte-source';
import { PageCache } from '../../bytes/page-cache';
import { readInFileOrder } from '../../heap/bulk-read';
import type { ObjectReader } from '../../heap/object-reader';
import type { ClassId, ObjectId } from '../../index/model';
import { FetchFirst } from './fetch-first';

/** A larger object is worth a read of its own. */
const LARGEST_KEPT = 16 << 10;
const MOST_KEPT_BYTES = 2 ** 30;
/** One scattered read takes as long as streaming this much. Such reads may add a sixth to a pass over the file. */
const STREAMED_BYTES_PER_READ = 6 * 2 ** 20;
const FEWEST_READS = 128;

/**
 * Batches a query's reads by file offset. They go through a page cache until it has missed often. Then one pass over the
 * file copies the values of every class that was being read, and the order in which rows come no longer matters.
 */
export class KeptValues {
  /** The file, for the heap to read. */
  readonly file: ByteSource;
  #reader!: ObjectReader;
  /** One more than where an object's values start in the store of its shape. */
  #startByObject: Uint32Array | undefined;
  #storeByShape: (Uint8Array | undefined)[] = [];
  #bytesByShape!: Float64Array;
  #readsByShape!: Uint32Array;
  #keptBytes = 0;
  #misses = 0;
  #hasFetched = false;

  constructor(
    source: ByteSource,
    private readonly mostMisses = FEWEST_READS + source.size / STREAMED_BYTES_PER_READ,
  ) {
    this.file = new PageCache({
      size: source.size,
      stream: (start, end) => source.stream(start, end),
      read: (offset, length) => (this.#misses++, source.read(offset, length)),
    });
  }

  serve(reader: ObjectReader): void {
    this.#reader = reader;
    this.#bytesByShape = reader.valueBytesByShape;
    this.#readsByShape = new Uint32Array(this.#bytesByShape.length);
    this.#storeByShape = new Array(this.#bytesByShape.length).fill(undefined);
    reader.keptBytesOf = (object, start, count) => this.#bytesOf(object, start, count);
  }

  /** Each query earns its own bulk reads. */
  startQuery(): void {
    this.#misses = 0;
    this.#hasFetched = false;
    this.#readsByShape.fill(0);
  }

  #bytesOf(object: ObjectId, start: number, length: number): Uint8Array | undefined {
    const shape = this.#reader.index.shapeOf(object);
    const store = this.#storeByShape[shape];
    if (store) {
      const first = this.#startByObject![object] - 1;
      return first < 0 ? undefined : store.subarray(first + start, first + start + length);
    }
    if (this.#bytesByShape[shape] > LARGEST_KEPT) return undefined;
    this.#readsByShape[shape]++;
    if (this.#misses > this.mostMisses) this.#fetchWhatIsRead();
    return undefined;
  }

  #fetchWhatIsRead(): void {
    this.#misses = 0;
    const { classId, objects } = this.#reader.index.shapes;
    const readsByClass = new Map<ClassId, number>();
    const bytesByClass = new Map<ClassId, number>();
    const isKeepable = (shape: number) =>
      !this.#storeByShape[shape] && this.#bytesByShape[shape] <= LARGEST_KEPT;
    classId.forEach((id, shape) => {
      if (!isKeepable(shape)) return;
      readsByClass.set(id, (readsByClass.get(id) ?? 0) + this.#readsByShape[shape]);
      bytesByClass.set(id, (bytesByClass.get(id) ?? 0) + objects[shape] * this.#bytesByShape[shape]);
    });
    // What earlier queries kept may go, but a query that dropped its own would never end.
    const forgets = !this.#hasFetched && this.#keptBytes > MOST_KEPT_BYTES / 2;
    let room = MOST_KEPT_BYTES - (forgets ? 0 : this.#keptBytes);
    const wanted = new Set<ClassId>();
    for (const [id, reads] of [...readsByClass].sort((a, b) => b[1] - a[1])) {
      if (reads === 0 || bytesByClass.get(id)! > room) continue;
      wanted.add(id);
      room -= bytesByClass.get(id)!;
    }
    if (wanted.size === 0) return;
    const wantedByShape = Uint8Array.from(classId, (id, shape) =>
      Number(wanted.has(id) && isKeepable(shape)),
    );
    throw new FetchFirst(() => this.#keep(wantedByShape, forgets));
  }

  async #keep(wantedByShape: Uint8Array, forgets: boolean): Promise<void> {
    const { index } = this.#reader;
    if (forgets) [this.#keptBytes, this.#storeByShape] = [0, this.#storeByShape.map(() => undefined)];
    const size = this.#bytesByShape.reduce(
      (sum, bytes, shape) => sum + wantedByShape[shape] * bytes * index.shapes.objects[shape],
      0,
    );
    const store = new Uint8Array(size);
    const startByObject = (this.#startByObject ??= new Uint32Array(index.summary.objectCount));
    const objects = await objectsOfShapes(index, wantedByShape, {});
    let end = 0;
    const copy = (bytes: Uint8Array, place: number) => {
      startByObject[objects[place]] = end + 1;
      store.set(bytes, end);
      end += bytes.length;
    };
    await readInFileOrder(this.#reader, objects, copy, {});
    wantedByShape.forEach((isWanted, shape) => isWanted && (this.#storeByShape[shape] = store));
    this.#keptBytes += size;
    this.#hasFetched = true;
    this.#misses = 0;
  }
}
