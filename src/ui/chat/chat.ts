import { EventType } from '@ag-ui/core';
import { effect, signal } from '@preact/signals';
import { Conversations } from '../../chat/conversations';
import { noToolsFailure } from '../../chat/models/failures';
import { clientOf, contextTokensOf, recipientOf } from '../../chat/models/providers';
import type { Reply } from '../../chat/run/reply';
import { describeWithin } from '../../chat/run/patience';
import { Run } from '../../chat/run/run';
import { records } from '../../investigation/browser-records';
import { randomId } from '../../investigation/record-log';
import { allowConnection } from '../../storage/browser/connections';
import { dumps } from '../../tools/dumps/browser-dumps';
import type { OpenDump } from '../../tools/dumps/open-dump';
import { dumpsSeenBy } from '../../tools/registry/choose-dump';
import { loadRegistry } from '../agents/agents';
import { leaveToLog } from '../investigation/recorded';
import { activeTab, go } from '../navigation/navigation';
import { showConnections } from './connections/connections-dialog';
import { network } from './connections/network';
import { currentSetup } from './connections/settings';
import { ModelAccess } from './model-access';

/** How often a streaming reply is drawn. */
const DRAW_EVERY_MS = 50;
const SAVED_AFTER = new Set([
  EventType.STATE_SNAPSHOT,
  EventType.STEP_FINISHED,
  EventType.RUN_FINISHED,
  EventType.RUN_ERROR,
]);

/** One dump's chat. It outlives its screen, so a run goes on while the person follows a link. */
export class Chat {
  readonly conversations: Conversations;
  readonly access: ModelAccess;
  readonly draft = signal('');
  /** Without a reply, the model is still being reached. */
  readonly running = signal<{ conversation: string; reply?: Reply } | undefined>(undefined);
  /** Why the last question never got as far as the model. */
  readonly problem = signal<Error | undefined>(undefined);
  readonly #dump: OpenDump;
  #stop = new AbortController();

  constructor(dump: OpenDump) {
    this.#dump = dump;
    this.conversations = new Conversations(records, dump.identity.peek());
    this.access = new ModelAccess(dump);
  }

  /** The one to go on with, when a place names none. */
  get latest(): string | undefined {
    return this.running.value?.conversation ?? this.conversations.all.value.at(0)?.id;
  }

  repliesIn(conversation: string | undefined): Reply[] {
    const saved = this.conversations.repliesIn(conversation);
    const { conversation: where, reply } = this.running.value ?? {};
    return reply && where === conversation ? [...saved.filter(({ id }) => id !== reply.id), reply] : saved;
  }

  stop(): void {
    this.#stop.abort();
  }

  /** A question that is not sent, for whatever reason, waits in the box. */
  async ask(question: string, conversation = randomId(4)): Promise<void> {
    if (!this.draft.peek().trim()) this.draft.value = question;
    if (this.running.peek()) return;
    const { signal } = (this.#stop = new AbortController());
    this.running.value = { conversation };
    this.problem.value = undefined;
    try {
      const run = await this.#prepare(question, conversation, signal);
      if (!run) return;
      if (this.draft.peek().trim() === question) this.draft.value = '';
      const tab = activeTab.peek();
      if (tab?.dump === this.#dump && tab.place.peek().kind === 'chat')
        go({ kind: 'chat', conversation }, { replace: true });
      signal.addEventListener('abort', () => run.stop());
      await run.start();
    } catch (error) {
      if (!signal.aborted) this.problem.value = error as Error;
    } finally {
      this.running.value = undefined;
    }
  }

  async #prepare(question: string, conversation: string, signal: AbortSignal): Promise<Run | undefined> {
    if (!currentSetup.peek()) await showConnections();
    const setup = currentSetup.peek();
    if (!setup) return undefined;
    await allowConnection(setup.url);
    const client = clientOf(setup, network);
    // Asked each time: a name that ran here yesterday may stand for a cloud model today.
    const [model, registry] = await Promise.all([
      describeWithin(client, setup.model, signal),
      loadRegistry(),
      this.conversations.loaded,
    ]);
    if (model.callsTools === false) throw noToolsFailure(model.name);
    const connection = await this.access.connect({
      url: setup.url,
      model: model.name,
      recipient: recipientOf(setup, model),
    });
    if (!connection || signal.aborted) return undefined;

    let drawing: ReturnType<typeof setTimeout> | undefined;
    const draw = () => {
      clearTimeout(drawing);
      drawing = undefined;
      this.running.value = { conversation, reply: run.reply };
    };
    const others = dumpsSeenBy({ host: { dumps, records, appUrl: '' }, connection }).filter(
      (dump) => dump !== this.#dump,
    );
    const run: Run = new Run({
      conversation,
      question,
      earlier: this.conversations.repliesIn(conversation),
      heap: { registry, connection, name: () => this.#dump.name.peek() },
      otherDumps: others.map((dump) => dump.name.peek()),
      model: { client, name: model.name, contextTokens: contextTokensOf(setup, model, setup.contextTokens) },
      onEvent: ({ type }) => {
        if (!SAVED_AFTER.has(type)) return void (drawing ??= setTimeout(draw, DRAW_EVERY_MS));
        draw();
        leaveToLog(this.conversations.save(conversation, run.reply));
      },
    });
    return run;
  }
}

const chats = new Map<OpenDump, { identity: string; chat: Chat }>();

export function chatOf(dump: OpenDump): Chat {
  if (!chats.has(dump)) chats.set(dump, { identity: dump.identity.peek(), chat: new Chat(dump) });
  return chats.get(dump)!.chat;
}

// Another snapshot of the same file is another heap, with a chat of its own.
effect(() => {
  const identities = new Map(dumps.open.value.map((dump) => [dump, dump.identity.value]));
  for (const [dump, { identity, chat }] of chats) {
    if (identities.get(dump) === identity) continue;
    chats.delete(dump);
    chat.stop();
    chat.access.close();
  }
});

// A connection that the person forgets gets nothing more.
currentSetup.subscribe((setup) => {
  for (const { chat } of chats.values()) if (!setup) chat.access.close();
});
