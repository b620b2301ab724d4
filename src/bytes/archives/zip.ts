import type { ByteSource } from '../byte-source';
import { NotADump } from '../formats';
import { JoinedSource } from '../sources/joined-source';
import { MemorySource } from '../sources/memory-source';
import { readRange, viewOf, windowOn } from '../ranges';
import { gunzip, type GunzipContext } from './gunzip';
import type { ArchiveEntry } from './tar';

const LOCAL_HEADER = 0x04034b50;
const DIRECTORY_HEADER = 0x02014b50;
const DIRECTORY_END = 0x06054b50;
const ZIP64_LOCATOR = 0x07064b50;
const SEE_ZIP64 = 0xffffffff;
const [STORED, DEFLATED] = [0, 8];
const [ENCRYPTED, SIZES_FOLLOW_DATA] = [1, 8];
const GZIP_HEADER = Uint8Array.of(0x1f, 0x8b, DEFLATED, 0, 0, 0, 0, 0, 0, 0xff);
/** About 100,000 files, each of which costs a read. */
const LONGEST_DIRECTORY = 8 << 20;

interface ZipRecord {
  name: string;
  flags: number;
  method: number;
  crc: number;
  bytes: number;
  /** Unknown when a streamed archive has lost its directory. */
  packedBytes: number | undefined;
  headerOffset: number;
}

/** The files of a zip archive: from its directory, largest first, or if that is cut off, in their order. */
export async function* zipEntries(source: ByteSource, context: GunzipContext): AsyncGenerator<ArchiveEntry> {
  const directory = await readDirectory(source).catch((error: unknown) => {
    // An offset or a length in it points outside the file.
    if (!(error instanceof RangeError)) throw error;
  });
  if (!directory)
    context.warn(
      `The zip archive is cut off or damaged at its end, after ${source.size.toLocaleString('en-US')} bytes.`,
    );
  for await (const record of directory?.sort((a, b) => b.bytes - a.bytes) ?? localRecords(source)) {
    if (!record.name.endsWith('/'))
      yield { name: record.name, chunks: () => contentOf(source, record, context) };
  }
}

async function* contentOf(
  source: ByteSource,
  record: ZipRecord,
  context: GunzipContext,
): AsyncGenerator<Uint8Array> {
  if (record.flags & ENCRYPTED || (record.method !== STORED && record.method !== DEFLATED)) {
    const why =
      record.flags & ENCRYPTED ? 'encrypted' : `compressed with method ${record.method}, not deflate`;
    throw new NotADump(
      `${record.name} in this zip archive is ${why}. Unpack it with \`7z x\` and open the result.`,
    );
  }
  const start = (await readLocalHeader(source, record.headerOffset))?.dataOffset ?? source.size;
  const data = windowOn(source, start, Math.min(record.packedBytes ?? Infinity, source.size - start));
  if (record.method === STORED) return yield* data.stream(0, data.size);
  // Dressed as gzip, it takes the same fast path and has its sum checked.
  const trailer = new Uint8Array(data.size === record.packedBytes ? 8 : 0);
  if (trailer.length > 0)
    [record.crc, record.bytes % 2 ** 32].forEach((word, at) => viewOf(trailer).setUint32(4 * at, word, true));
  const dressed = new JoinedSource([new MemorySource(GZIP_HEADER), data, new MemorySource(trailer)]);
  yield* gunzip(dressed, trailer.length > 0 ? context : { ...context, warn: () => undefined });
}

async function readDirectory(source: ByteSource): Promise<ZipRecord[] | undefined> {
  const tail = viewOf(await readRange(source, Math.max(0, source.size - 0x10100), source.size));
  let end = tail.byteLength - 22;
  const isEnd = () =>
    tail.getUint32(end, true) === DIRECTORY_END &&
    end + 22 + tail.getUint16(end + 20, true) === tail.byteLength;
  while (end >= 0 && !isEnd()) end--;
  if (end < 0) return undefined;
  let [length, offset] = [tail.getUint32(end + 12, true), tail.getUint32(end + 16, true)];
  if (end >= 20 && tail.getUint32(end - 20, true) === ZIP64_LOCATOR) {
    const at = longAt(tail, end - 12);
    const wide = viewOf(await readRange(source, at, at + 56));
    [length, offset] = [longAt(wide, 40), longAt(wide, 48)];
  }
  if (length > LONGEST_DIRECTORY)
    throw new NotADump(
      'This zip archive lists too many files to search. Unpack the heap dump and open that.',
    );
  const bytes = await readRange(source, offset, offset + length);
  const view = viewOf(bytes);
  const records: ZipRecord[] = [];
  for (let at = 0; at < length;) {
    if (view.getUint32(at, true) !== DIRECTORY_HEADER) return undefined;
    const { record, next } = parseHeader(bytes, at + 8, at + 46, view.getUint32(at + 42, true));
    if (record.packedBytes! > offset - record.headerOffset - 30) return undefined;
    records.push(record);
    at = next + view.getUint16(at + 32, true);
  }
  return records;
}

async function* localRecords(source: ByteSource): AsyncGenerator<ZipRecord> {
  for (let offset = 0, header; (header = await readLocalHeader(source, offset));) {
    const { record, dataOffset } = header;
    const packedBytes = record.flags & SIZES_FOLLOW_DATA ? undefined : record.packedBytes;
    yield { ...record, packedBytes, headerOffset: offset };
    if (packedBytes === undefined) return;
    offset = dataOffset + packedBytes;
  }
}

async function readLocalHeader(source: ByteSource, offset: number) {
  const fixed = viewOf(await readRange(source, offset, offset + 30));
  if (fixed.byteLength < 30 || fixed.getUint32(0, true) !== LOCAL_HEADER) return undefined;
  const dataOffset = offset + 30 + fixed.getUint16(26, true) + fixed.getUint16(28, true);
  if (dataOffset > source.size) return undefined;
  return { record: parseHeader(await readRange(source, offset, dataOffset), 6, 30, 0).record, dataOffset };
}

/** Local and directory headers have the same fields from their flags on, and then a name and extra fields. */
function parseHeader(bytes: Uint8Array, flagsAt: number, nameAt: number, headerOffset: number) {
  const view = viewOf(bytes);
  const extraAt = nameAt + view.getUint16(flagsAt + 20, true);
  const next = extraAt + view.getUint16(flagsAt + 22, true);
  let wide = extraAt;
  while (wide + 4 <= next && view.getUint16(wide, true) !== 1) wide += 4 + view.getUint16(wide + 2, true);
  wide -= 4;
  // The zip64 field holds just the values that did not fit, in the order of the calls below.
  const widened = (value: number) =>
    value === SEE_ZIP64 && wide + 16 <= next ? longAt(view, (wide += 8)) : value;
  const record: ZipRecord = {
    name: new TextDecoder().decode(bytes.subarray(nameAt, extraAt)),
    flags: view.getUint16(flagsAt, true),
    method: view.getUint16(flagsAt + 2, true),
    crc: view.getUint32(flagsAt + 8, true),
    bytes: widened(view.getUint32(flagsAt + 16, true)),
    packedBytes: widened(view.getUint32(flagsAt + 12, true)),
    headerOffset: widened(headerOffset),
  };
  return { record, next };
}

const longAt = (view: DataView, at: number) => Number(view.getBigUint64(at, true));
