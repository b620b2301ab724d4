import type { FileHandle } from '../../bytes/dump-file';
import type { PickedFile } from '../dumps/picked-files';
import type { CsvDestination } from '../sql/destination';

/** The disk of an agent that came through the `holdfast` command, with or without a window. */
export interface PeerFiles {
  /**
   * The file at a path that the agent gave, then its fragments, or none if nothing is there. `path` is absolute.
   * Refuses anything but a regular file.
   */
  find(path: string): Promise<{ path: string; picked: PickedFile[] }>;
  /** A copy of a file's content, or a refusal. */
  read(path: string): Promise<Blob>;
  /** Refuses at once a name that is not allowed or is taken. `dump` is the dump's `handle`. */
  startExport(file: string, dump: FileHandle | undefined): Promise<CsvDestination>;
}
