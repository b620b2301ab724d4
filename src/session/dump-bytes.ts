import { gunzipFragments } from '../bytes/archives/gzip-fragments';
import { Inflater } from '../bytes/archives/inflater';
import { unpack } from '../bytes/archives/unpack';
import type { ByteSource, DumpStream } from '../bytes/byte-source';
import type { DumpFile, FileRef } from '../bytes/dump-file';
import { HEAD_BYTES, notADump, packingOf } from '../bytes/formats';
import { joinFragments } from '../bytes/fragments';
import { JoinedSource } from '../bytes/sources/joined-source';
import { readRange } from '../bytes/ranges';
import { streamOf } from '../bytes/source-stream';
import { type FileVersion, type UnpackedCopy, unpackedKey, type UnpackedWriter } from '../storage/dump-cache';
import type { WorkerPlatform } from './worker-platform';

/** Less than this is inflated before another thread would have started. */
const WORTH_THREADS_BYTES = 2 << 20;

/** A dump's HPROF bytes: in order for indexing, and afterwards at any offset. */
export interface DumpBytes {
  stream: DumpStream;
  /** Rejects if an archive's unpacked copy could not be stored. */
  source(): Promise<ByteSource>;
}

/** From the files, or from an archive's unpacked copy, which needs none. Undefined if there is neither. */
export async function openBytes(
  platform: WorkerPlatform,
  version: FileVersion,
  files: FileRef[] | undefined,
): Promise<DumpBytes | undefined> {
  const opened = files?.map((file) => platform.openFile(file)) ?? [];
  const source = files && new JoinedSource(opened.map(({ bytes }) => bytes));
  if (source) {
    const head = await readRange(source, 0, HEAD_BYTES);
    const packing = packingOf(head);
    if (!packing) throw notADump(head);
    if (packing === 'hprof') return plain(await joinFragments(opened));
  }
  const key = unpackedKey(version);
  const copy = await platform.cache.readUnpacked(key).catch(() => undefined);
  if (copy) return plain(copy);
  if (!source) return undefined;
  const archive = new UnpackingStream(platform, opened, key);
  return { stream: archive, source: () => archive.source() };
}

function plain({ bytes, warnings }: UnpackedCopy): DumpBytes {
  return { stream: streamOf(bytes, warnings), source: async () => bytes };
}

/** Unpacks an archive once: the first reading writes a copy as it goes, and later ones read that. */
class UnpackingStream implements DumpStream {
  warnings: string[] = [];
  #copy: UnpackedCopy | undefined;
  #copyProblem: Error | undefined;
  #fractionRead = () => 0;

  constructor(
    private readonly platform: WorkerPlatform,
    private readonly files: DumpFile[],
    private readonly key: string,
  ) {}

  get size(): number | undefined {
    return this.#copy?.bytes.size;
  }

  fractionRead(): number {
    return this.#fractionRead();
  }

  async *chunks(): AsyncIterable<Uint8Array> {
    const target =
      this.#copy ?? (await this.#unlessFailed(() => this.platform.cache.writeUnpacked(this.key)));
    if (!target || 'append' in target) return yield* this.#unpack(target);
    this.#copy = target;
    this.warnings = target.warnings;
    const stream = streamOf(target.bytes);
    this.#fractionRead = stream.fractionRead;
    yield* stream.chunks();
  }

  async source(): Promise<ByteSource> {
    // The index came from the cache, or the parser had no need of the archive's end.
    if (!this.#copy && !this.#copyProblem) for await (const chunk of this.chunks()) void chunk;
    if (this.#copy) return this.#copy.bytes;
    throw this.#copyProblem;
  }

  async *#unpack(writer: UnpackedWriter | undefined): AsyncGenerator<Uint8Array> {
    const { files } = this;
    const isLarge = files.some(({ bytes }) => bytes.size > WORTH_THREADS_BYTES);
    const threads = isLarge ? await this.platform.startInflaters() : undefined;
    const warnings: string[] = (this.warnings = []);
    let fraction = 0;
    this.#fractionRead = () => fraction;
    try {
      const context = {
        inflaters: threads?.inflaters ?? [new Inflater()],
        warn: (warning: string) => void warnings.push(warning),
        onRead: (read: number) => void (fraction = read),
      };
      const chunks = files.length > 1 ? gunzipFragments(files, context) : unpack(files[0].bytes, context);
      for await (const chunk of chunks) {
        await this.#unlessFailed(() => writer?.append(chunk));
        yield chunk;
      }
      this.#copy = await this.#unlessFailed(() => writer?.finish(warnings));
    } finally {
      threads?.stop();
      // What cannot be discarded now is swept later.
      if (!this.#copy) await writer?.discard().catch(() => undefined);
    }
  }

  /** A full disk costs the copy, and not the index. */
  async #unlessFailed<Result>(store: () => Promise<Result> | undefined): Promise<Result | undefined> {
    if (this.#copyProblem) return undefined;
    try {
      return await store();
    } catch (error) {
      this.#copyProblem = error as Error;
      return undefined;
    }
  }
}
