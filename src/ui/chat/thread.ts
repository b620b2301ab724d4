import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import type { Evidence } from '../../chat/proof/evidence';
import type { Reply } from '../../chat/run/reply';
import type { PlaceOf } from '../../investigation/place';

/** The conversation in sight. */
export interface Thread {
  conversation: string | undefined;
  replies: Reply[];
  ask(question: string): void;
  evidenceFor(reply: Reply): Evidence;
}

export const Thread = createContext<Thread | undefined>(undefined);
export const useThread = (): Thread => useContext(Thread)!;

/** Where a call's stored result is shown, with `mark` picked out in it. */
export function placeOfCall(
  { conversation, replies }: Thread,
  call: string,
  mark?: string | number,
): PlaceOf<'chat'> {
  const reply = replies.find(({ steps }) => steps.some(({ calls }) => calls.some(({ id }) => id === call)));
  return { kind: 'chat', conversation, reply: reply?.id, call, mark: mark?.toString() };
}
