/** Bytes that can be read at any offset. Reads are synchronous, so the object model above them is too. */
export interface ByteSource {
  readonly size: number;
  /** Exactly `length` bytes, or an error that names the cause. The caller must not change them. */
  read(offset: number, length: number): Uint8Array;
  /** The fastest way through a range. A chunk is valid only until the next one is asked for. */
  stream(start: number, end: number): AsyncIterable<Uint8Array>;
}

/** A dump's HPROF bytes from first to last, whatever they were packed in. */
export interface DumpStream {
  /** Starts from the first byte each time. A chunk is valid only until the next one is asked for. */
  chunks(): AsyncIterable<Uint8Array>;
  /** How far the latest `chunks()` has come, from 0 to 1. */
  fractionRead(): number;
  /** The length of the HPROF bytes, unless an archive hides it. */
  readonly size: number | undefined;
  /** Damage to the packaging, complete once `chunks()` has ended. */
  readonly warnings: readonly string[];
}
