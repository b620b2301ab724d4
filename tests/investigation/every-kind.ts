import { Conversations } from '../../src/chat/conversations';
import { sessionsIn } from '../../src/investigation/agent-log';
import { Notes } from '../../src/investigation/notes';
import { Queries } from '../../src/investigation/queries';
import type { RecordLog } from '../../src/investigation/record-log';
import { Stars } from '../../src/investigation/stars';
import { Verdicts } from '../../src/investigation/verdicts';

/** What a person would see of everything that is recorded about a dump. */
export async function readEveryKind(log: RecordLog, dump: string) {
  const [notes, stars, verdicts] = [new Notes(log, dump), new Stars(log, dump), new Verdicts(log, dump)];
  const [queries, chats, agents] = [
    new Queries(log, dump),
    new Conversations(log, dump),
    sessionsIn(log, dump),
  ];
  await Promise.all([notes, stars, verdicts, queries, chats, agents].map(({ loaded }) => loaded));
  return {
    notes: notes.all.value.map(({ text }) => text),
    stars: stars.addresses.value,
    verdicts: verdicts.all.value.map(({ address, verdict, reason }) => `${address} ${verdict}: ${reason}`),
    saved: queries.saved.value.map(({ name, sql }) => `${name}: ${sql}`),
    history: queries.history.value.map(({ sql }) => sql),
    chats: chats.all.value.flatMap(({ replies }) =>
      replies.map(({ question, steps }) => [
        question,
        ...steps.map(({ text, calls }) => text + calls.map(({ name }) => name)),
      ]),
    ),
    calls: agents.sessions.value.flatMap(({ calls }) =>
      calls.map(({ tool, outcome, conclusion }) => `${tool} ${conclusion?.faultyReference ?? outcome}`),
    ),
  };
}
