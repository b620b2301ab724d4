import { AdbSyncError, raceSignal, type Adb, type AdbSocket, type AdbSync } from '@yume-chan/adb';
import { isRefusal, Refusal } from '../heap/refusal';
import { LOST, SILENT } from './problems';

/** `pm` takes several seconds on an old phone, and a stalled cable gives no other sign. */
const PATIENCE_MS = 30_000;

/** A connected device. Every wait ends with an answer, the caller's signal or a refusal. */
export class AndroidDevice {
  /** Aborts when the connection ends. */
  readonly lost: AbortSignal;

  constructor(private readonly adb: Adb) {
    const lost = new AbortController();
    const lose = () => lost.abort(new Refusal(LOST));
    adb.disconnected.then(lose, lose);
    this.lost = lost.signal;
  }

  /** What the command prints. A shell reads it, so it must hold no text from a device or an agent. */
  shell(command: string, signal?: AbortSignal): Promise<string> {
    return this.read(`shell:${command}`, { signal });
  }

  /** A service's output, until it ends or `isEnough`. A `patient` read waits for as long as the service runs. */
  async read(
    service: string,
    options: { signal?: AbortSignal; isEnough?(text: string): boolean; patient?: boolean },
  ): Promise<string> {
    const { signal, isEnough, patient } = options;
    const socket = await this.#open(service, signal);
    const reader = socket.readable.getReader();
    const decoder = new TextDecoder();
    let text = '';
    try {
      while (!isEnough?.(text)) {
        const { done, value } = await this.#answer(() => reader.read(), signal, patient);
        if (done) break;
        text += decoder.decode(value, { stream: true });
      }
      // The shell service runs commands on a terminal.
      return text.replace(/\r+\n/g, '\n');
    } finally {
      inBackground(reader.cancel());
      inBackground(socket.close());
    }
  }

  /** Has the device run `command` when the connection breaks, or when the function that this returns is called. */
  async whenLeft(command: string, signal: AbortSignal): Promise<() => void> {
    const socket = await this.#open(`shell:trap '' HUP; read -r line; ${command}`, signal);
    return () => inBackground(socket.close());
  }

  /** 0 for a file that is not there. Through the sync service, because Android 5 has no `stat` command. */
  sizeOf(path: string, signal: AbortSignal): Promise<number> {
    return this.#withSync(signal, (sync) =>
      this.#answer(
        () =>
          sync.lstat(path).then(
            ({ size }) => Number(size),
            () => 0,
          ),
        signal,
      ),
    );
  }

  /** Resolves only once the device has said that the file is complete. */
  pull(path: string, signal: AbortSignal, take: (chunk: Uint8Array) => Promise<void>): Promise<void> {
    return this.#withSync(signal, async (sync) => {
      // Never cancelled, for the library would first read the file to its end. Closing the socket stops it.
      const reader = sync.read(path).getReader();
      for (;;) {
        const { done, value } = await this.#answer(() => reader.read(), signal);
        if (done) return;
        await take(value);
      }
    });
  }

  #open(service: string, signal: AbortSignal | undefined): Promise<AdbSocket> {
    return this.#answer(() => this.adb.createSocket(service), undefined).then((socket) => {
      if (!signal?.aborted) return socket;
      inBackground(socket.close());
      throw signal.reason;
    });
  }

  async #withSync<Result>(signal: AbortSignal, work: (sync: AdbSync) => Promise<Result>): Promise<Result> {
    const sync = await this.#answer(() => this.adb.sync(), signal);
    try {
      return await work(sync);
    } finally {
      inBackground(sync.dispose());
    }
  }

  async #answer<Result>(ask: () => Promise<Result>, signal?: AbortSignal, patient = false): Promise<Result> {
    const silence = new AbortController();
    const timer = patient ? undefined : setTimeout(() => silence.abort(new Refusal(SILENT)), PATIENCE_MS);
    try {
      return await raceSignal(ask, signal, this.lost, silence.signal);
    } catch (cause) {
      signal?.throwIfAborted();
      if (isRefusal(cause)) throw cause;
      if (cause instanceof AdbSyncError)
        throw new Refusal(`The device could not read its dump (${cause.message}). Try again.`);
      throw new Refusal(LOST, { cause });
    } finally {
      clearTimeout(timer);
    }
  }
}

/** Closing fails, or never ends, once the device is gone, and then there is nothing left to close. */
function inBackground(closing: unknown): void {
  Promise.resolve(closing).catch(() => undefined);
}
