import type { DumpStream } from '../../bytes/byte-source';
import { UnreadableDump } from '../errors';
import type { Machine } from '../machine/machine';
import { checkpoint, type Task } from '../task';
import type { Damage } from './damage';
import type { HeapReader } from './heap-reader';
import { RecordReader, type FileHeader } from './record-reader';
import type { Symbols } from './symbols';

/** One snapshot, with its objects still in file order. */
export interface ParsedDump {
  header: FileHeader;
  symbols: Symbols;
  heap: HeapReader;
  damage: Damage;
  packagingWarnings: readonly string[];
  snapshot: number;
  snapshots: number;
  fileBytes: number;
}

/** Streams the file once, or twice if instances come before their classes, as on Android. */
export async function readDump(
  stream: DumpStream,
  machine: Machine,
  wanted: number | undefined,
  task: Task,
): Promise<ParsedDump> {
  let reader = await readAll(new RecordReader(machine, stream, wanted), stream, task);
  const { heap, snapshots } = reader;
  const snapshot = wanted ?? snapshots;
  if (snapshots > 0 && !heap) {
    throw new UnreadableDump(`There is no snapshot ${snapshot}: the file holds ${snapshots}.`);
  }
  if (!heap || heap.staging.segments.length === 0) throw new UnreadableDump(whyEmpty(reader));
  if (heap.needsSecondReading) {
    heap.staging.free();
    reader = await readAll(new RecordReader(machine, stream, snapshot, heap.classes), stream, task);
  }
  const { header, symbols, damage, bytesRead } = reader;
  return {
    header: header!,
    symbols,
    heap: reader.heap!,
    damage,
    snapshot,
    snapshots,
    packagingWarnings: stream.warnings,
    fileBytes: bytesRead,
  };
}

async function readAll(reader: RecordReader, stream: DumpStream, task: Task): Promise<RecordReader> {
  try {
    for await (const chunk of stream.chunks()) {
      reader.push(chunk);
      await checkpoint(task, stream.fractionRead());
    }
    reader.end();
    return reader;
  } finally {
    reader.free();
  }
}

function whyEmpty({ damage, bytesRead }: RecordReader): string {
  const cause =
    damage.warnings[0] ??
    'Either it was cut short before the heap, or it is a CPU or allocation profile. If the JVM was killed ' +
      'while dumping and left .p0, .p1… files beside it, open them all together.';
  return `This HPROF file holds no objects in its ${bytesRead.toLocaleString('en-US')} bytes. ${cause}`;
}
