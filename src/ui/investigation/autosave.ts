import { effect, signal } from '@preact/signals';
import { records } from '../../investigation/browser-records';
import { investigationFileName, type DumpName } from '../../investigation/investigation-file';
import { lastingDatabase } from '../../storage/browser/lasting-database';
import { messageOf } from '../widgets/format';
import { exportText, importFile } from './transfer';

export type AutosaveState =
  | { kind: 'off' }
  | { kind: 'on'; file: string }
  /** The browser forgets the permission to write when the page closes. */
  | { kind: 'paused'; file: string; problem?: string };

const WRITE = { mode: 'readwrite' } as const;
const DELAY_MS = 800;
const FILES = 'files';

export const canAutosave = 'showSaveFilePicker' in window;

const handles = lastingDatabase('holdfast-autosave', (empty) => empty.createObjectStore(FILES));

/** Keeps one dump's investigation file up to date. */
class Autosave {
  readonly state = signal<AutosaveState>({ kind: 'off' });
  readonly #dump: DumpName;
  #handle: FileSystemFileHandle | undefined;
  #written: { text: string; records: number } | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(dump: DumpName) {
    this.#dump = dump;
    this.#restore().catch(console.warn);
    effect(() => {
      // Not put off by further changes, or a busy agent would keep the file from ever being written.
      if (records.revision.value > 0 && !this.#timer) this.#timer = setTimeout(() => this.#save(), DELAY_MS);
    });
  }

  async start(): Promise<void> {
    this.#handle = await showSaveFilePicker({ suggestedName: investigationFileName(this.#dump) });
    this.#written = undefined;
    await this.#save();
    await (await handles()).put(FILES, this.#handle, this.#dump.identity);
  }

  async resume(): Promise<void> {
    await this.#handle?.requestPermission(WRITE);
    await this.#save();
  }

  async stop(): Promise<void> {
    this.#handle = undefined;
    this.state.value = { kind: 'off' };
    await (await handles()).delete(FILES, this.#dump.identity);
  }

  async #restore(): Promise<void> {
    this.#handle ??= (await (await handles()).get(FILES, this.#dump.identity)) as
      FileSystemFileHandle | undefined;
    await this.#save();
  }

  async #save(): Promise<void> {
    this.#timer = undefined;
    const handle = this.#handle;
    if (!handle) return;
    const file = handle.name;
    let state: AutosaveState = { kind: 'paused', file };
    try {
      if ((await handle.queryPermission(WRITE)) === 'granted') {
        await navigator.locks.request(`holdfast-autosave/${this.#dump.identity}`, () => this.#write(handle));
        state = { kind: 'on', file };
      }
    } catch (error) {
      state = { kind: 'paused', file, problem: messageOf(error) };
    }
    if (handle === this.#handle) this.state.value = state;
  }

  async #write(handle: FileSystemFileHandle): Promise<void> {
    const { identity } = this.#dump;
    const count = (await records.ids({ dump: identity })).length;
    // The person had this dump forgotten in another tab. Their file is left as it is.
    if (count === 0 && this.#written?.records) return this.stop();
    const file = await handle.getFile();
    const onDisk = await file.text();
    // What someone else put there is merged first, and a file that cannot be merged is never overwritten.
    if (onDisk && onDisk !== this.#written?.text) {
      const { dump } = await importFile(file);
      if (dump.identity !== identity) throw new Error(`It now holds the investigation of ${dump.fileName}.`);
    }
    const text = await exportText(this.#dump);
    if (text !== onDisk) {
      const stream = await handle.createWritable();
      await stream.write(text);
      await stream.close();
    }
    this.#written = { text, records: count };
  }
}

const byIdentity = new Map<string, Autosave>();

export function autosaveOf(dump: DumpName): Autosave {
  const autosave = byIdentity.get(dump.identity) ?? new Autosave(dump);
  byIdentity.set(dump.identity, autosave);
  return autosave;
}

/** Also for a dump that this page has not opened. Otherwise its file would bring back what was forgotten. */
export async function stopAutosave(identity: string): Promise<void> {
  await (byIdentity.get(identity)?.stop() ?? (await handles()).delete(FILES, identity));
}
