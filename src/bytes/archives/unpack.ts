import type { ByteSource } from '../byte-source';
import { HEAD_BYTES, NotADump, notADump, packingOf } from '../formats';
import { readRange } from '../ranges';
import { gunzipCarefully } from './careful-gunzip';
import { ChunkReader } from './chunk-reader';
import { gunzip, type GunzipContext } from './gunzip';
import { type ArchiveEntry, tarEntries } from './tar';
import { zipEntries } from './zip';

/** A `.hprof.gz` in a `.tar.gz` in a `.zip`, as a build server can produce, is the deepest that opens. */
const DEEPEST_NESTING = 4;
const NAMES_SHOWN = 5;

/** Yields a dump's bytes, or returns why there are none. */
type Search = AsyncGenerator<Uint8Array, NotADump | undefined>;

/** The HPROF bytes inside a gzip, zip or tar archive. */
export async function* unpack(source: ByteSource, context: GunzipContext): AsyncGenerator<Uint8Array> {
  const warnings: string[] = [];
  const watched = { ...context, warn: (warning: string) => (warnings.push(warning), context.warn(warning)) };
  const packing = packingOf(await readRange(source, 0, HEAD_BYTES));
  const failure = yield* packing === 'zip'
    ? searchEntries(zipEntries(source, watched), watched, 1)
    : packing === 'gzip'
      ? search(gunzip(source, watched), 'What this gzip file holds', watched, 1)
      : search(reported(source, context), 'This file', watched, 0);
  if (failure) throw new NotADump([...warnings, failure.message].join(' '));
}

async function* search(
  chunks: AsyncIterable<Uint8Array>,
  subject: string,
  context: GunzipContext,
  depth: number,
): Search {
  const reader = new ChunkReader(chunks);
  try {
    const head = await reader.peek(HEAD_BYTES);
    const packing = packingOf(head);
    if (!packing) return notADump(head, subject);
    if (packing === 'hprof') return void (yield* reader.until());
    if (packing === 'zip' || depth === DEEPEST_NESTING)
      return new NotADump(`${subject} is another archive. Unpack the outer one first.`);
    if (packing === 'tar') return yield* searchEntries(tarEntries(reader, context.warn), context, depth + 1);
    return yield* search(gunzipCarefully(reader, context.warn), subject, context, depth + 1);
  } catch (error) {
    if (error instanceof NotADump) return error;
    throw error;
  } finally {
    await reader.close();
  }
}

/** Takes the first dump, and names the others. */
async function* searchEntries(
  entries: AsyncIterable<ArchiveEntry>,
  context: GunzipContext,
  depth: number,
): Search {
  const failures = new Map<string, NotADump>();
  const unopened: string[] = [];
  let opened: string | undefined;
  for await (const { name, chunks } of entries) {
    // macOS adds a `._` file of attributes for each real one.
    if (/(^|\/)\._/.test(name)) continue;
    if (opened !== undefined) {
      if (await startsLikeADump(name, chunks())) unopened.push(name);
      continue;
    }
    const failure = yield* search(chunks(), name, context, depth);
    if (failure) failures.set(name, failure);
    else opened = name;
  }
  if (unopened.length > 0)
    context.warn(`Only ${opened} was opened. Unpack the archive to open ${listed(unopened)}.`);
  if (opened !== undefined) return undefined;
  if (failures.size === 0) return new NotADump('This archive holds no files.');
  const names = [...failures.keys()];
  const likeliest = failures.get(names.find((name) => /hprof/i.test(name)) ?? names[0]) as NotADump;
  return new NotADump(`This archive holds ${listed(names)}, and no heap dump. ${likeliest.message}`);
}

async function startsLikeADump(name: string, chunks: AsyncIterable<Uint8Array>): Promise<boolean> {
  if (/\.hprof(\.gz|\.p\d+)?$/i.test(name)) return true;
  const reader = new ChunkReader(chunks);
  const head = await reader.peek(HEAD_BYTES).catch(() => new Uint8Array());
  await reader.close();
  return packingOf(head) === 'hprof';
}

function listed(names: string[]): string {
  const more = names.length > NAMES_SHOWN ? ` and ${names.length - NAMES_SHOWN} more` : '';
  return names.slice(0, NAMES_SHOWN).join(', ') + more;
}

async function* reported(source: ByteSource, { onRead }: GunzipContext): AsyncGenerator<Uint8Array> {
  let bytesRead = 0;
  for await (const chunk of source.stream(0, source.size)) {
    onRead((bytesRead += chunk.length) / source.size);
    yield chunk;
  }
}
