import '../tools/registry/arguments';
import type { AGUIEvent } from '@ag-ui/core';
import { EventSchemas } from '@ag-ui/core/schemas';
import { computed, type ReadonlySignal } from '@preact/signals-core';
import { greatest, isExposure, type Exposure } from '../investigation/exposure';
import { isText, listOf } from '../investigation/fields';
import type { RecordKind, RecordLog, RecordOf } from '../investigation/record-log';
import { readReply, type Reply } from './run/reply';

/** A stretch of one run's events. A run is saved as it goes, so a closed tab loses only the turn in progress. */
interface Stretch {
  conversation: string;
  run: string;
  exposure: Exposure;
  events: AGUIEvent[];
}

const STRETCH: RecordKind<Stretch> = {
  kind: 'chat',
  version: 1,
  fields: {
    conversation: isText,
    run: isText,
    exposure: isExposure,
    events: listOf((event) => EventSchemas.safeParse(event).success),
  },
};

const REMOVAL: RecordKind<{ conversation: string }> = {
  kind: 'chat-removal',
  version: 1,
  fields: { conversation: isText },
};

export const CHAT_KINDS = [STRETCH, REMOVAL];

export interface Conversation {
  id: string;
  /** When it was last added to. */
  at: number;
  replies: Reply[];
}

/** One dump's conversations, in the record log. */
export class Conversations {
  /** The latest first. */
  readonly all: ReadonlySignal<Conversation[]>;
  readonly loaded: Promise<unknown>;
  readonly #log: RecordLog;
  readonly #dump: string;
  readonly #savedEvents = new Map<string, number>();
  /** By the last record of each run, so that a finished reply stays the same object and is not drawn again. */
  readonly #replies = new WeakMap<object, { stretches: number; reply: Reply }>();

  constructor(log: RecordLog, dump: string) {
    const [stretches, removals] = [log.view(STRETCH, dump), log.view(REMOVAL, dump)];
    this.#log = log;
    this.#dump = dump;
    this.loaded = Promise.all([stretches.loaded, removals.loaded]);
    this.all = computed(() => {
      const removed = new Set(removals.records.value.map(({ conversation }) => conversation));
      const kept = stretches.records.value.filter(({ conversation }) => !removed.has(conversation));
      return groupsOf(kept, 'conversation')
        .map((own) => ({
          id: own[0].conversation,
          at: own.at(-1)!.at,
          replies: groupsOf(own, 'run').map((run) => this.#replyOf(run)),
        }))
        .sort((a, b) => b.at - a.at);
    });
  }

  repliesIn(conversation: string | undefined): Reply[] {
    return this.all.value.find(({ id }) => id === conversation)?.replies ?? [];
  }

  /** Adds the events that are new since the last time. */
  save(conversation: string, { id: run, exposure, events }: Reply): Promise<void> {
    const fresh = events.slice(this.#savedEvents.get(run) ?? 0);
    this.#savedEvents.set(run, events.length);
    return this.#log.append(STRETCH, this.#dump, { conversation, run, exposure, events: fresh });
  }

  /** Erases it, since it may quote the heap, and records that, so that importing an older export does not undo it. */
  async remove(conversation: string): Promise<void> {
    await this.#log.append(REMOVAL, this.#dump, { conversation });
    await eraseRemovedChats(this.#log, this.#dump);
  }

  #replyOf(run: RecordOf<Stretch>[]): Reply {
    const last = run.at(-1)!;
    const known = this.#replies.get(last);
    if (known?.stretches === run.length) return known.reply;
    const exposure = greatest(run.map((stretch) => stretch.exposure));
    const reply = readReply(
      last.run,
      exposure,
      run.flatMap(({ events }) => events),
    );
    this.#replies.set(last, { stretches: run.length, reply });
    return reply;
  }
}

/** An older export, or the command's copy of the log, brings a removed conversation's records back. */
export async function eraseRemovedChats(log: RecordLog, dump: string): Promise<void> {
  const [stretches, removals] = [log.view(STRETCH, dump), log.view(REMOVAL, dump)];
  await Promise.all([stretches.loaded, removals.loaded]);
  const removed = new Set(removals.records.peek().map(({ conversation }) => conversation));
  await log.erase(
    stretches.records.peek().flatMap(({ id, conversation }) => (removed.has(conversation) ? id : [])),
  );
}

function groupsOf<Item extends Stretch>(items: Item[], key: 'conversation' | 'run'): Item[][] {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    if (!groups.has(item[key])) groups.set(item[key], []);
    groups.get(item[key])!.push(item);
  }
  return [...groups.values()];
}
