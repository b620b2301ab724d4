import { plural } from '../../heap/wording';
import { shorten } from '../../tools/registry/budget';
import type { Message } from '../models/model';
import type { Reply } from './reply';

/** Addresses and figures take more tokens than prose does. A server's refusal corrects a guess that is too kind. */
export const CHARACTERS_PER_TOKEN = 2.5;
/** Of the window, for the model to think and answer in. */
export const ANSWER_SHARE = 0.2;
/** Enough of a result for its name and its first rows. */
const SHORTEST_RESULT = 400;

export interface Memory {
  messages: Message[];
  /** What did not fit, for the person to read. */
  leftOut: string[];
}

/**
 * The conversation in about `room` characters. Older results are shortened first, then earlier questions are
 * dropped, and last the newest results are shortened. Both the model and the person are told.
 */
export function remember(earlier: readonly Reply[], current: Reply, room: number): Memory {
  const past = earlier.map((reply) => messagesOf(reply, false)).filter((messages) => messages.length > 1);
  const present = messagesOf(current, true);
  const newest = present.splice(present.findLastIndex(({ role }) => role !== 'tool') + 1);
  let excess = sizeOf([...past.flat(), ...present, ...newest]) - room;
  let shortened = false;
  const cut = (message: Message, length: number) => {
    if (message.role !== 'tool' || message.content.length <= length + CUT.length) return;
    const before = sizeOf([message]);
    message.content = headOf(message.content, length) + CUT;
    excess -= before - sizeOf([message]);
    shortened = true;
  };

  for (const message of [...past.flat(), ...present]) if (excess > 0) cut(message, SHORTEST_RESULT);
  // A result that is larger than the window by itself must not push the conversation out.
  for (const message of newest)
    if (excess > 0) cut(message, Math.max(SHORTEST_RESULT, room / 2 / newest.length));
  let dropped = 0;
  for (; excess > 0 && past.length > 0; dropped++) excess -= sizeOf(past.shift()!);
  for (const message of newest) {
    if (excess > 0) cut(message, Math.max(SHORTEST_RESULT, message.content.length - excess - CUT.length));
  }

  const messages = [...past.flat(), ...present, ...newest];
  const questions = plural(dropped, 'earlier question');
  if (dropped > 0) messages[0].content = `[${questions} left out, for lack of room]\n${messages[0].content}`;
  const leftOut = [
    shortened &&
      'To fit its context window, the model read only the start of some results. The visuals are whole.',
    dropped > 0 &&
      `To fit its context window, the model was not shown the first ${dropped === 1 ? 'question' : plural(dropped, 'question')} of this chat.`,
  ];
  return { messages, leftOut: leftOut.filter((note) => typeof note === 'string') };
}

const CUT = '\n[The rest is cut, for lack of room. Call again with a small limit or an offset to read it.]';

export const sizeOf = (value: unknown[]): number => JSON.stringify(value).length;

/** Whole lines where there are any, so that no figure loses its last digits. */
function headOf(text: string, length: number): string {
  const lineEnd = text.lastIndexOf('\n', length);
  return lineEnd > length / 2
    ? text.slice(0, lineEnd)
    : shorten(text, Math.floor(length)).replace(/\w*…$/, '…');
}

/** Reasoning goes back only within its own run, and so only to the model that wrote it. */
function messagesOf({ question, steps }: Reply, isCurrent: boolean): Message[] {
  const messages = steps.flatMap(({ text, calls, reasoning, sealedReasoning }): Message[] => {
    if (!text.trim() && calls.length === 0) return [];
    const requests = calls.map(({ result, ...request }) => request);
    const thought = isCurrent && { reasoning: reasoning || undefined, sealedReasoning };
    return [
      { role: 'assistant', content: text, calls: requests, ...thought },
      // Servers refuse a call that has no result.
      ...calls.map(({ result }, at): Message => ({
        role: 'tool',
        call: requests[at],
        content: result?.text ?? 'Stopped before it ran.',
      })),
    ];
  });
  // Some models' templates refuse a question straight after a result.
  if (!isCurrent && messages.at(-1)?.role === 'tool')
    messages.push({ role: 'assistant', content: '(Interrupted.)', calls: [] });
  return [{ role: 'user', content: question }, ...messages];
}
