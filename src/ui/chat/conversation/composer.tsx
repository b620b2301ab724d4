import { ArrowUp, Cloud, Laptop, Square, Unplug } from 'lucide-preact';
import { useRef } from 'preact/hooks';
import { recipientOf } from '../../../chat/models/providers';
import { formatCount } from '../../../heap/wording';
import { connections } from '../../agents/agents';
import { Select } from '../../widgets/inputs';
import type { Chat } from '../chat';
import { currentSetup } from '../connections/settings';
import { useThread } from '../thread';
import { Failure } from './failure';

/** A long stack trace, and well within a small model's window. */
const LONGEST_QUESTION = 12_000;

const SEES = [
  { value: 'none', label: 'Sees no values' },
  { value: 'masked', label: 'Sees masked values' },
  { value: 'all', label: 'Sees all values' },
] as const;

export function Composer({ chat }: { chat: Chat }) {
  const { ask } = useThread();
  const box = useRef<HTMLTextAreaElement>(null);
  const question = chat.draft.value.trim();
  const isRunning = chat.running.value !== undefined;
  const problem = chat.problem.value;
  const isTooLong = question.length > LONGEST_QUESTION;
  const canSend = question !== '' && !isRunning && !isTooLong;

  function onKeyDown(event: KeyboardEvent) {
    if (event.key === 'Escape') chat.stop();
    if (event.key !== 'Enter' || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    if (canSend) ask(question);
  }
  function press() {
    if (isRunning) chat.stop();
    else ask(question);
    box.current!.focus();
  }
  return (
    <div class="chat-foot">
      {problem && (
        <Failure {...problem} message={problem.message} onRetry={canSend ? () => ask(question) : undefined} />
      )}
      {isTooLong && (
        <Failure
          message={`A question can have ${formatCount(LONGEST_QUESTION)} characters. Shorten this one.`}
        />
      )}
      <div class="composer">
        <textarea
          ref={box}
          aria-label="Ask about this heap"
          placeholder="Ask about this heap…"
          rows={1}
          value={chat.draft.value}
          onInput={({ currentTarget }) => (chat.draft.value = currentTarget.value)}
          onKeyDown={onKeyDown}
        />
        <div class="row">
          <Reader chat={chat} />
          <button
            type="button"
            class="button primary composer-send"
            disabled={!isRunning && !canSend}
            onClick={press}
          >
            {isRunning ? <Square /> : <ArrowUp />}
            {isRunning ? 'Stop' : 'Send'}
          </button>
        </div>
      </div>
    </div>
  );
}

/** Who reads the question, where, and what it may see. */
function Reader({ chat }: { chat: Chat }) {
  const setup = currentSetup.value;
  if (!setup) {
    return (
      <span class="composer-reader row muted spacer">
        <Unplug />
        <span class="truncate">No model connected. Nothing is sent.</span>
      </span>
    );
  }
  const { reader, connection } = chat.access.current.value ?? {};
  const isConnected =
    connection &&
    connections.open.value.includes(connection) &&
    reader?.url === setup.url &&
    reader.model === setup.model.name;
  const recipient = isConnected ? reader.recipient : recipientOf(setup, setup.model);
  const where = recipient ? `at ${recipient}` : 'on this machine';
  return (
    <span class="composer-reader row muted spacer">
      {recipient ? <Cloud /> : <Laptop />}
      <span class="truncate" title={`${setup.model.name} ${where}`}>
        {setup.model.name} {where}
      </span>
      {isConnected && (
        <Select
          label="Heap values that it sees"
          options={SEES}
          value={connection.visibility.value}
          onChange={(chosen) => connections.setVisibility(connection, chosen)}
        />
      )}
    </span>
  );
}
