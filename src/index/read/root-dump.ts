import type { Address, RootKind } from '../model';
import { Malformed, type Cursor } from './cursor';

/** After the object's id, a root has a handle, a thread, or a thread and a frame or trace. */
const ROOTS: Partial<Record<number, [RootKind, rest?: 'handle' | 'thread' | 'thread and more']>> = {
  0xff: ['unknown'],
  0x01: ['JNI global', 'handle'],
  0x02: ['JNI local', 'thread and more'],
  0x03: ['Java local', 'thread and more'],
  0x04: ['native stack', 'thread'],
  0x05: ['system class'],
  0x06: ['thread block', 'thread'],
  0x07: ['monitor'],
  0x08: ['thread', 'thread and more'],
  0x89: ['interned string'],
  0x8a: ['finalizing'],
  0x8b: ['debugger'],
  0x8c: ['reference cleanup'],
  0x8d: ['VM internal'],
  0x8e: ['JNI monitor', 'thread and more'],
};

export interface RootDump {
  address: Address;
  kind: RootKind;
  threadSerial: number | undefined;
  /** A local's frame, or a thread's trace. */
  detail: number;
}

export function readRootDump(tag: number, cursor: Cursor): RootDump {
  const [kind, rest] = ROOTS[tag] ?? [];
  if (!kind) throw new Malformed(`a record of unknown kind 0x${tag.toString(16)}`);
  const address = cursor.id();
  if (rest === 'handle') cursor.id();
  const threadSerial = rest?.startsWith('thread') ? cursor.u4() : undefined;
  return { address, kind, threadSerial, detail: rest === 'thread and more' ? cursor.i4() : -1 };
}
