import type { ByteSource, DumpStream } from './byte-source';

/** HPROF bytes that need no unpacking. */
export function streamOf(source: ByteSource, warnings: readonly string[] = []): DumpStream {
  let bytesRead = 0;
  return {
    size: source.size,
    warnings,
    fractionRead: () => bytesRead / (source.size || 1),
    async *chunks() {
      bytesRead = 0;
      for await (const chunk of source.stream(0, source.size)) {
        bytesRead += chunk.length;
        yield chunk;
      }
    },
  };
}
