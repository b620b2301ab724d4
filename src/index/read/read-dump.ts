import type { DumpStream } from '../../bytes/byte-source';
import { UnreadableDump } from '../errors';
import type { Machine } from '../machine/machine';
import { checkpoint, type Task } from '../task';
import type { Damage } from './damage';
import type { Assumptions, HeapReader } from './heap-reader';
import { RecordReader, type FileHeader } from './record-reader';
import type { Symbols } from './symbols';

const ANDROID_FORMAT = 'JAVA PROFILE 1.0.3';
const STRIPPED =
  'The contents of arrays were stripped from this dump, as KOOM does. Sizes and references are whole, but strings have no text.';

/** One snapshot, with its objects still in file order. */
export interface ParsedDump {
  header: FileHeader;
  symbols: Symbols;
  heap: HeapReader;
  damage: Damage;
  readingWarnings: readonly string[];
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
  const read = (snapshot: number | undefined, assumptions: Assumptions) =>
    readAll(new RecordReader(machine, stream, snapshot, assumptions), stream, task);
  let reader = await read(wanted, {});
  let assumptions: Assumptions = {};
  if (reader.missedWrap) {
    reader.heap?.staging.free();
    reader = await read(wanted, (assumptions = { fileBytes: reader.bytesRead }));
  }
  if (reader.header?.format === ANDROID_FORMAT && reader.damage.lostSomething) {
    const stripped = await read(wanted, { valuesStripped: true });
    const isBetter = objectsIn(stripped) > objectsIn(reader) && !stripped.damage.skippedSomething;
    (isBetter ? reader : stripped).heap?.staging.free();
    if (isBetter) [reader, assumptions] = [stripped, { valuesStripped: true }];
  }

  const { snapshots } = reader;
  if (snapshots > 0 && !reader.heap)
    throw new UnreadableDump(`There is no snapshot ${wanted}: the file holds ${snapshots}.`);
  if (objectsIn(reader) === 0) {
    if (wanted !== undefined || snapshots < 2) throw new UnreadableDump(whyEmpty(reader));
    const earlier = await readDump(stream, machine, snapshots - 1, task);
    return {
      ...earlier,
      readingWarnings: [
        ...earlier.readingWarnings,
        `Snapshot ${snapshots} holds no objects, so this is the one before it.`,
      ],
    };
  }
  const snapshot = wanted ?? snapshots;
  if (reader.heap!.instances.missedReferences) {
    reader.heap!.staging.free();
    reader = await read(snapshot, { ...assumptions, classes: reader.heap!.classes });
  }
  const { header, symbols, heap, damage, bytesRead } = reader;
  const readingWarnings = [...stream.warnings, ...(assumptions.valuesStripped ? [STRIPPED] : [])];
  return {
    header: header!,
    symbols,
    heap: heap!,
    damage,
    readingWarnings,
    snapshot,
    snapshots,
    fileBytes: bytesRead,
  };
}

function objectsIn({ heap }: RecordReader): number {
  return heap?.staging.counts.objects ?? 0;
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
