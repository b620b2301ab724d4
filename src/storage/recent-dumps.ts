import type { FileHandle } from '../bytes/dump-file';
import type { FileVersion } from './dump-cache';

/** An R8 or ProGuard `mapping.txt`. */
export interface MappingFile {
  name: string;
  /** A Blob, or a path under Node: a mapping can run to hundreds of megabytes that only the worker should read. */
  content: Blob | string;
}

export interface DumpOptions {
  accounting: 'jvm' | 'mat';
  /** From 1. The last, if left out. */
  snapshot?: number;
  mapping?: MappingFile;
}

/** A dump that has been opened, as it was last opened. */
export interface RecentDump extends FileVersion {
  fileName: string;
  identity: string;
  /** Of every snapshot of this file that has been opened. */
  identities: string[];
  fileBytes: number;
  /** Epoch milliseconds. */
  openedAt: number;
  objects: number;
  options: DumpOptions;
  /** The main file's, then its fragments'. Empty where the browser gives none. */
  handles: FileHandle[];
}

/** One entry for each fingerprint. */
export interface RecentStore {
  list(): Promise<RecentDump[]>;
  put(dump: RecentDump): Promise<void>;
  remove(fingerprint: string): Promise<void>;
}
