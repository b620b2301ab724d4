import { transfer } from 'comlink';
import type { ByteSource } from '../byte-source';
import { readRange } from '../ranges';
import { atPaddedEnd, describeFault, inflateMember } from './careful-gunzip';
import { ChunkReader } from './chunk-reader';
import { BATCH_BYTES, claimedLength, type Inflating } from './inflater';

/** A JVM's members hold 1 MiB at most. One that does not end within a window is streamed instead. */
const WINDOW_BYTES = 2 << 20;
/** A header, an empty block and a trailer. */
const SHORTEST_MEMBER = 20;
/** For each inflater, so that none idles while the parser works. */
const BATCHES_AHEAD = 3;

export interface GunzipContext {
  inflaters: readonly Inflating[];
  warn(warning: string): void;
  /** With how much of the source has been read, from 0 to 1. */
  onRead(fraction: number): void;
}

/**
 * Inflates gzip in the fastest of three ways that works: small members side by side, one large member as a
 * stream, and pako wherever those fail, which finds out whether and where the file is really damaged.
 */
export async function* gunzip(source: ByteSource, context: GunzipContext): AsyncGenerator<Uint8Array> {
  let position = 0;
  let delivered = 0;
  /** Leaves out what a failed attempt has delivered already. */
  async function* unseen<Result>(
    chunks: AsyncGenerator<Uint8Array, Result>,
  ): AsyncGenerator<Uint8Array, Result> {
    for (let step; ;) {
      if ((step = await chunks.next()).done) return step.value;
      position += step.value.length;
      if (position > delivered) yield step.value.subarray(delivered - position);
      delivered = Math.max(delivered, position);
    }
  }

  for (let offset = 0, streamed = false; ; streamed = true) {
    offset = yield* unseen(smallMembers(source, offset, context));
    if (offset === source.size) return;
    const memberStart = position;
    if (!streamed && (yield* unseen(lastMember(source, offset, context)))) return;
    position = memberStart;
    const reader = new ChunkReader(windows(source, offset, context));
    if (offset > 0 && (await atPaddedEnd(reader))) return;
    const fault = yield* unseen(inflateMember(reader));
    if (fault) return context.warn(describeFault(fault, memberStart, delivered));
    offset += reader.position;
  }
}

/** Returns the offset of the first member that it could not take. */
async function* smallMembers(
  source: ByteSource,
  start: number,
  { inflaters, onRead }: GunzipContext,
): AsyncGenerator<Uint8Array, number> {
  const batches = batchesOf(source, start);
  const queue: { length: number; inflated: ReturnType<Inflating['inflateMembers']> }[] = [];
  for (let offset = start, sent = 0; ;) {
    while (queue.length < inflaters.length * BATCHES_AHEAD) {
      const { value: batch } = await batches.next();
      if (!batch) break;
      const inflater = inflaters[sent++ % inflaters.length];
      queue.push({
        length: batch.bytes.length,
        inflated: inflater.inflateMembers(transfer(batch.bytes, [batch.bytes.buffer]), batch.ends),
      });
    }
    const first = queue.shift();
    if (!first) return offset;
    const { output, end } = await first.inflated;
    offset += end;
    onRead(offset / source.size);
    yield output;
    if (end < first.length) return offset;
  }
}

async function* batchesOf(
  source: ByteSource,
  offset: number,
): AsyncGenerator<{ bytes: Uint8Array<ArrayBuffer>; ends: number[] }, void> {
  while (offset < source.size) {
    const bytes = await readRange(source, offset, offset + WINDOW_BYTES);
    const ends = likelyEnds(bytes, offset + bytes.length === source.size);
    if (ends.length === 0) return;
    for (let next = 0, start = 0; next < ends.length; start = ends[next - 1]) {
      const first = next;
      for (let length = 0; next < ends.length && length < BATCH_BYTES; next++)
        length += claimedLength(bytes, ends[next]);
      yield {
        bytes: bytes.slice(start, ends[next - 1]),
        ends: ends.slice(first, next).map((end) => end - start),
      };
    }
    offset += ends[ends.length - 1];
  }
}

/** Where a small length is followed by a gzip header. Data can look like that too, but then it does not inflate. */
function likelyEnds(bytes: Uint8Array, endsFile: boolean): number[] {
  const ends: number[] = [];
  const accept = (end: number) =>
    end - (ends.at(-1) ?? 0) >= SHORTEST_MEMBER && claimedLength(bytes, end) <= BATCH_BYTES && ends.push(end);
  for (let at = 0; at + 3 < bytes.length; at++) {
    if (bytes[at] === 0x1f && bytes[at + 1] === 0x8b && bytes[at + 2] === 8 && bytes[at + 3] < 0x20)
      accept(at);
  }
  if (endsFile) accept(bytes.length);
  return ends;
}

/** Returns whether the rest of the source was one sound member. */
async function* lastMember(
  source: ByteSource,
  offset: number,
  context: GunzipContext,
): AsyncGenerator<Uint8Array, boolean> {
  const [inflater] = context.inflaters;
  const input = windows(source, offset, context);
  const member = new ReadableStream<Uint8Array<ArrayBuffer>>({
    async pull(controller) {
      const { value } = await input.next();
      if (value) controller.enqueue(value);
      else controller.close();
    },
  });
  await inflater.begin(transfer(member, [member]));
  const queue = Array.from({ length: BATCHES_AHEAD }, () => inflater.next());
  for (;;) {
    const batch = await queue.shift();
    if (!batch?.length) return batch !== undefined;
    queue.push(inflater.next());
    yield batch;
  }
}

/** Holds nothing open between windows, so it can be abandoned anywhere. */
async function* windows(
  source: ByteSource,
  offset: number,
  { onRead }: GunzipContext,
): AsyncGenerator<Uint8Array<ArrayBuffer>, void> {
  for (; offset < source.size; offset += WINDOW_BYTES) {
    onRead(offset / source.size);
    yield await readRange(source, offset, offset + WINDOW_BYTES);
  }
}
