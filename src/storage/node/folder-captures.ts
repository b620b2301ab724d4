import { mkdir, open, readdir, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { CaptureStore, CaptureWriter } from '../captures';
import { isRunning } from './files';

const DRAFT = /^\.draft-(\d+)-/;

/** Dumps taken from devices, as ordinary files in a folder that nothing evicts. */
export class FolderCaptures implements CaptureStore {
  constructor(private readonly folder: string) {}

  async create(fileName: string): Promise<CaptureWriter> {
    await mkdir(this.folder, { recursive: true });
    await this.#sweep();
    const path = join(this.folder, fileName);
    const draft = join(this.folder, `.draft-${process.pid}-${fileName}`);
    const file = await open(draft, 'wx', 0o600);
    return {
      append: (chunk) => file.appendFile(chunk),
      async finish() {
        // The device's copy is about to be removed.
        await file.sync();
        await file.close();
        await rename(draft, path);
        return { file: path, handle: path };
      },
      async discard() {
        await file.close();
        await rm(draft, { force: true });
      },
    };
  }

  /** Removes what a process that was killed during a pull has left. */
  async #sweep(): Promise<void> {
    for (const name of await readdir(this.folder)) {
      const writer = DRAFT.exec(name)?.[1];
      if (writer && !isRunning(Number(writer))) await rm(join(this.folder, name), { force: true });
    }
  }
}
