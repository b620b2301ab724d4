import { isRefusal, Refusal } from '../heap/refusal';
import type { CapturedFile, CaptureStore } from '../storage/captures';
import { randomTag, withDeviceFile } from './device-files';
import { collectsFirst, type DumpOrder, settledSizes } from './dump-writing';
import { NO_COLLECTION } from './problems';
import type { RunningProcess } from './processes';

export interface CaptureProgress {
  phase: 'dumping' | 'pulling';
  bytes: number;
  /** Known once the device has written the file. */
  totalBytes?: number;
}

export interface Capture {
  fileName: string;
  picked: CapturedFile;
  warnings: string[];
}

/** Android ends every dump with a HEAP DUMP END record: this tag, a time, and a length of 0. */
const END_TAG = 0x2c;
const END_BYTES = 9;
const LONGEST_PROCESS_NAME = 100;

/** Takes a dump and stores it whole, or stores nothing. */
export function capture(
  order: Omit<DumpOrder, 'path'>,
  store: CaptureStore,
  onProgress: (progress: CaptureProgress) => void,
): Promise<Capture> {
  const fileName = fileNameFor(order.process);
  const warnings = collectsFirst(order.build) ? [] : [NO_COLLECTION];
  return withDeviceFile(order.device, order.signal, async (path) => {
    const sizes = settledSizes({ ...order, path }, (bytes) => onProgress({ phase: 'dumping', bytes }));
    for await (const size of sizes) {
      // A process that only paused goes on writing while its file is pulled.
      const report = (bytes: number) =>
        onProgress({ phase: 'pulling', bytes, totalBytes: Math.max(size, bytes) });
      const picked = await pullIfWhole({ ...order, path }, store, fileName, report).catch((error: Error) => {
        order.signal.throwIfAborted();
        throw isRefusal(error) ? error : notStored(error);
      });
      if (picked) return { fileName, picked, warnings };
    }
    throw new Error('The sizes of a dump end only with a refusal.');
  });
}

/** Undefined if the file has no end yet: a size that stands still can also be a process that pauses. */
async function pullIfWhole(
  { device, path, signal }: DumpOrder,
  store: CaptureStore,
  fileName: string,
  onBytes: (bytes: number) => void,
): Promise<CapturedFile | undefined> {
  const writer = await store.create(fileName);
  let stored: CapturedFile | undefined;
  try {
    let bytes = 0;
    let tail: number[] = [];
    onBytes(0);
    await device.pull(path, signal, async (chunk) => {
      tail = [...tail, ...chunk.subarray(-END_BYTES)].slice(-END_BYTES);
      await writer.append(chunk);
      onBytes((bytes += chunk.length));
    });
    signal.throwIfAborted();
    if (tail[0] === END_TAG && tail.slice(-4).every((byte) => byte === 0)) stored = await writer.finish();
    return stored;
  } finally {
    // What cannot be discarded now is swept before the next capture.
    if (!stored) await writer.discard().catch(() => undefined);
  }
}

const notStored = (cause: Error) =>
  new Refusal(
    `The dump could not be stored, so nothing was kept (${cause.message}). Free some disk space, or delete earlier dumps, and try again.`,
    { cause },
  );

function fileNameFor({ name, pid }: RunningProcess): string {
  const plain = name.replace(/^\.|[^\w.]/g, '_').slice(0, LONGEST_PROCESS_NAME);
  return `${plain}-${pid}-${randomTag()}.hprof`;
}
