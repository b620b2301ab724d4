import { History, Plug, SquarePen, Trash2 } from 'lucide-preact';
import { useMemo } from 'preact/hooks';
import { Evidence } from '../../chat/proof/evidence';
import { answersOf } from '../../chat/run/reply';
import { formatBytes, plural } from '../../heap/wording';
import { randomId } from '../../investigation/record-log';
import { go } from '../navigation/navigation';
import type { ScreenProps } from '../screens';
import { Button, IconButton } from '../widgets/buttons';
import { confirmDialog } from '../widgets/dialog';
import { formatAgo } from '../widgets/format';
import { Menu, MenuItem } from '../widgets/menu';
import { Screen } from '../widgets/screen';
import { reportFailure } from '../widgets/toast';
import { useAnswer, useWork } from '../widgets/use-answer';
import { chatOf, type Chat } from './chat';
import { showConnections } from './connections/connections-dialog';
import { Composer } from './conversation/composer';
import { Transcript } from './conversation/transcript';
import { Welcome } from './conversation/welcome';
import { Thread } from './thread';
import { Visuals } from './visuals/visuals';
import './chat.css';

export default function ChatScreen({ dump, place }: ScreenProps<'chat'>) {
  const chat = chatOf(dump);
  const { loading } = useWork(() => chat.conversations.loaded, [chat]);
  const totals = useAnswer('overview', {}).value;
  const conversation = place.conversation ?? chat.latest;
  const replies = chat.repliesIn(conversation);
  const selected = replies.find(({ id }) => id === place.reply) ?? replies.at(-1);

  // A reply is held to the results that there were when it ended.
  const answers = answersOf(replies);
  const evidence = useMemo(() => new Map<string, Evidence>(), [conversation, answers.length]);
  const thread: Thread = {
    conversation,
    replies,
    ask: (question) => void chat.ask(question, conversation),
    evidenceFor(reply) {
      if (!evidence.has(reply.id))
        evidence.set(reply.id, new Evidence(answersOf(replies.slice(0, replies.indexOf(reply) + 1))));
      return evidence.get(reply.id)!;
    },
  };
  const subtitle =
    totals &&
    [
      formatBytes(totals.reachable.bytes),
      plural(totals.reachable.objects, 'object'),
      plural(totals.classes, 'class', 'classes'),
      plural(totals.classLoaders, 'loader'),
    ].join(' · ');
  return (
    <Screen
      title="Chat"
      subtitle={subtitle}
      toolbar={<Toolbar chat={chat} conversation={conversation} />}
      fill
    >
      <Thread.Provider value={thread}>
        <div class="chat">
          <section class="chat-side" aria-label="Conversation">
            {replies.length > 0 ? (
              <Transcript key={conversation} chat={chat} selected={selected} />
            ) : loading ? (
              <div class="spacer" />
            ) : (
              <Welcome />
            )}
            <Composer chat={chat} />
          </section>
          <Visuals
            reply={selected}
            place={place}
            isRunning={selected !== undefined && selected === chat.running.value?.reply}
          />
        </div>
      </Thread.Provider>
    </Screen>
  );
}

const startNew = () => go({ kind: 'chat', conversation: randomId(4) });

function Toolbar({ chat, conversation }: { chat: Chat; conversation: string | undefined }) {
  const all = chat.conversations.all.value;
  async function remove(id: string, title: string) {
    const message = `“${title}” and its results are erased. Its calls stay in the agent log.`;
    if (await confirmDialog({ title: 'Delete this chat?', message, confirm: 'Delete', danger: true }))
      await chat.conversations.remove(id);
  }
  return (
    <>
      {all.length > 0 && (
        <>
          <Menu
            label="Earlier chats"
            class="button quiet"
            face={
              <>
                <History /> {all.length}
              </>
            }
          >
            {all.map(({ id, at, replies: [{ question }] }) => (
              <div key={id} class="row">
                <MenuItem
                  current={id === conversation}
                  onClick={() => go({ kind: 'chat', conversation: id })}
                >
                  <span class="truncate spacer">{question}</span>
                  <span class="muted">{formatAgo(at)}</span>
                </MenuItem>
                <IconButton
                  icon={Trash2}
                  label="Delete this chat"
                  disabled={id === chat.running.value?.conversation}
                  onClick={() => void remove(id, question.slice(0, 80)).catch(reportFailure)}
                />
              </div>
            ))}
          </Menu>
          <Button kind="quiet" icon={SquarePen} onClick={startNew}>
            New chat
          </Button>
        </>
      )}
      <Button icon={Plug} aria-haspopup="dialog" onClick={() => void showConnections()}>
        Connections
      </Button>
    </>
  );
}
