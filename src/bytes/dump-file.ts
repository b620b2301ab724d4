import type { ByteSource } from './byte-source';

/** A file that the `holdfast` command lets a window read. */
export interface ServedFile {
  url: string;
  name: string;
  size: number;
  /** Epoch milliseconds. */
  modified: number;
}

/** A file, in a form that can be sent to a worker: a path under Node, and one of the others in a browser. */
export type FileRef = File | ServedFile | string;

/** Finds a file again on a later visit. A string is a path under Node, and a served file's URL in a browser. */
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
