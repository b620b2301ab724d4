import { type BirpcReturn, createBirpc } from 'birpc';
import type { ServedFile } from '../../bytes/dump-file';
import { toHex } from '../../bytes/hex';
import type { DeviceService } from '../../device/service';
import { Refusal } from '../../heap/refusal';
import type { StoredRecord } from '../../storage/record-store';
import type { ToolResult } from '../../tools/registry/tool-call';
import type { Agent } from './desk';

/** Raise this when either list of functions changes: an installed app and a command are updated apart. */
export const PAIRING_VERSION = 1;
export const SOCKET_PATH = '/pairing/socket';
/** A window that has a key asks here for `sign(key, nonce)` first: anything could have taken the port since. */
export const PROOF_PATH = '/pairing/proof';
export const KNOCK_INTERVAL_MS = 1000;
/** WebSocket close codes. */
export const CLOSED = { otherVersion: 4000 };

/** What the command may ask of a window. */
export interface WindowFunctions {
  /** Resolves once the window has the command's records, and can take calls. */
  welcome(key: string): Promise<void>;
  /** Opens a dump, from its file and fragments, and shows it. */
  present(files: ServedFile[]): Promise<void>;
  arrive(agent: Agent): void;
  leave(session: string): void;
  call(id: number, agent: Agent, tool: string, args: unknown): Promise<ToolResult>;
  cancel(id: number): void;
  exchangeRecords(): Promise<void>;
}

/** A `DeviceService` for the agent of that session. JSON turns an argument that is left out into null. */
export interface DeviceFunctions {
  listDevices(session: string): ReturnType<DeviceService['list']>;
  surveyDevice(session: string, device: string): ReturnType<DeviceService['survey']>;
  dumpHeap(
    session: string,
    device: string | null,
    process: string | number,
  ): ReturnType<DeviceService['dumpHeap']>;
}

/** What a window may ask of the command. It gets no file but those that a person or an agent named. */
export interface CommandFunctions extends DeviceFunctions {
  findDump(session: string, path: string): Promise<{ path: string; files: ServedFile[] }>;
  findFile(session: string, path: string): Promise<ServedFile>;
  startExport(session: string, file: string, dumpUrl: string): Promise<number>;
  writeExport(id: number, text: string, isFirst: boolean): Promise<void>;
  finishExport(id: number): Promise<string>;
  discardExport(id: number): Promise<void>;
  recordedDumps(): Promise<string[]>;
  /** Given the window's ids for a dump: the records that it lacks, and the ids that the command lacks. */
  compareRecords(dump: string, ids: string[]): Promise<{ records: StoredRecord[]; wanted: string[] }>;
  addRecords(dump: string, records: StoredRecord[]): Promise<void>;
  eraseRecords(ids: string[]): Promise<void>;
}

export type Remote<Functions extends object> = BirpcReturn<Functions, object>;

/** A browser's WebSocket, or one of `ws`. */
interface Socket {
  send(text: string): void;
  close(): void;
  addEventListener(type: 'message', listener: (event: { data: unknown }) => void): void;
  addEventListener(type: 'close', listener: () => void): void;
}

/** Calls both ways, as JSON. A failure arrives as a refusal; `gone` refuses what is waiting when the socket closes. */
export function callsOver<Theirs extends object>(socket: Socket, ours: object, gone: string): Remote<Theirs> {
  const remote = createBirpc<Theirs, object>(ours, {
    post: (text: string) => socket.send(text),
    on: (receive) =>
      socket.addEventListener('message', ({ data }) => {
        Promise.resolve(receive(data)).catch(() => socket.close());
      }),
    resolver: (name, found) => (Object.hasOwn(ours, name) ? found : undefined),
    serialize: (message) => JSON.stringify({ ...message, e: message.e?.message }),
    deserialize(text: string) {
      const message = JSON.parse(text) as { e?: string };
      return { ...message, e: message.e === undefined ? undefined : new Refusal(message.e) };
    },
    timeout: -1,
  });
  socket.addEventListener('close', () => remote.$close(new Refusal(gone)));
  return remote;
}

/** HMAC-SHA-256, in hex. */
export async function sign(secret: string, text: string): Promise<string> {
  const [secretBytes, textBytes] = [secret, text].map((each) => new TextEncoder().encode(each));
  const algorithm = { name: 'HMAC', hash: 'SHA-256' };
  const key = await crypto.subtle.importKey('raw', secretBytes, algorithm, false, ['sign']);
  const signature = new Uint8Array(await crypto.subtle.sign('HMAC', key, textBytes));
  return toHex(signature);
}
