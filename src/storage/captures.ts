import type { FileHandle, FileRef } from '../bytes/dump-file';

/** A dump that was taken from a device, in the form that opens it. */
export interface CapturedFile {
  file: FileRef;
  handle: FileHandle;
}

/** Nothing shows under the name until `finish`, so a partial pull cannot be opened. */
export interface CaptureWriter {
  append(chunk: Uint8Array): Promise<void>;
  finish(): Promise<CapturedFile>;
  discard(): Promise<void>;
}

/** Not part of the cache: a capture cannot be made again, so only the person removes one. */
export interface CaptureStore {
  create(fileName: string): Promise<CaptureWriter>;
}
