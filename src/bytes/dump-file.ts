import type { ByteSource } from './byte-source';

/** A file, in a form that can be sent to a worker: a `File` in a browser, a path under Node. */
export type FileRef = File | string;

/** Finds a file again on a later visit. */
export type FileHandle = FileSystemFileHandle | string;

export interface DumpFile {
  name: string;
  /** Epoch milliseconds. */
  modified: number;
  bytes: ByteSource;
}

/** What a store calls its parts when one cannot be read. */
export const CACHED_INDEX = 'The cached index';

/** The file was changed, moved or deleted since it was opened, or never could be read. */
export class Unreadable extends Error {
  override name = 'Unreadable';

  constructor(
    readonly what: string,
    cause?: unknown,
  ) {
    super(`${what} cannot be read: it was changed, moved or deleted, or it is not a regular file.`, {
      cause,
    });
  }
}
