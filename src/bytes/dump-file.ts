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

/** The file was changed, moved or deleted since it was opened, or never could be read. */
export class Unreadable extends Error {
  override name = 'Unreadable';

  constructor(
    readonly source: ByteSource,
    what: string,
    cause?: unknown,
  ) {
    super(`${what} cannot be read: it was changed, moved or deleted, or it is not a regular file.`, { cause });
  }
}
