import type { Obj } from '../../heap/obj';
import { nameOf } from '../../heap/wording';
import type { OpenDump } from '../../tools/dumps/open-dump';
import { go } from '../navigation/navigation';
import { chatOf } from './chat';

/** A question speaks with the person's voice, so a name from the heap joins it only if it is plainly a name. */
const PLAIN_NAME = /^(class )?[\w$[\]]{1,80}$/;

export function questionAbout(name: string, address: string): string {
  return `What is ${PLAIN_NAME.test(name) ? name : 'the object'} ${address}, what does it hold, and what keeps it alive?`;
}

export async function askAbout(obj: Obj, dump: OpenDump): Promise<void> {
  const chat = chatOf(dump);
  await chat.conversations.loaded;
  const conversation = chat.latest;
  go({ kind: 'chat', conversation }, { dump });
  await chat.ask(questionAbout(nameOf(obj), obj.address), conversation);
}
