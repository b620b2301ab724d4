import { EventType, type AGUIEvent } from '@ag-ui/core';
import { plural } from '../../heap/wording';
import { exceeds, type Exposure } from '../../investigation/exposure';
import { randomId } from '../../investigation/record-log';
import { ModelFailure } from '../models/failures';
import type { ModelClient, Piece, ToolRequest } from '../models/model';
import { Calls, type HeapAccess } from './calls';
import { FOLLOW_UPS, RunEvents } from './events';
import { followUpsOf } from './follow-ups';
import { ANSWER_SHARE, CHARACTERS_PER_TOKEN, remember, sizeOf } from './memory';
import { PATIENCE, streamWithin, waitAfter, type Patience } from './patience';
import { OUT_OF_STEPS, RETRIES, systemPrompt, trySimpler } from './prompt';
import { answersOf, callsOf, readReply, type Reply } from './reply';

/** Far more than an investigation takes, and an end to a model that goes round in circles at a price. */
const MOST_STEPS = 30;
const MOST_CALLS_IN_A_STEP = 12;
const MOST_SQUEEZES = 3;

export interface RunOptions {
  conversation: string;
  question: string;
  earlier: readonly Reply[];
  heap: HeapAccess;
  otherDumps?: string[];
  model: { client: ModelClient; name: string; contextTokens: number };
  patience?: Patience;
  onEvent(event: AGUIEvent): void;
}

/** One question: the model and the tools take turns until there is an answer. */
export class Run {
  readonly id = randomId(6);
  readonly #options: RunOptions;
  readonly #events: RunEvents;
  readonly #stop = new AbortController();
  readonly #remembered: readonly Reply[];
  readonly #calls: Calls;
  #exposure: Exposure;
  /** Characters that the server is thought to take. */
  #room: number;

  constructor(options: RunOptions) {
    const { heap, earlier, model, onEvent } = options;
    this.#options = options;
    this.#events = new RunEvents(onEvent);
    this.#exposure = heap.connection.reveal();
    // What another model saw, or wrote from it, must not reach this one by way of the history.
    this.#remembered = earlier.filter(({ exposure }) => !exceeds(exposure, this.#exposure));
    this.#calls = new Calls(heap, earlier, this.#remembered);
    this.#room = model.contextTokens * (1 - ANSWER_SHARE) * CHARACTERS_PER_TOKEN;
  }

  /** As far as it has come. */
  get reply(): Reply {
    return readReply(this.id, this.#exposure, [...this.#events.all]);
  }

  stop(): void {
    this.#stop.abort();
  }

  /** Never rejects: whatever goes wrong ends the events with `RUN_ERROR`. */
  async start(): Promise<void> {
    const { conversation: threadId, question, model } = this.#options;
    const events = this.#events;
    const ids = { threadId, runId: this.id };
    const messages = [{ id: randomId(6), role: 'user' as const, content: question }];
    events.emit({ type: EventType.RUN_STARTED, ...ids, input: { ...ids, messages, tools: [], context: [] } });
    const snapshot = { model: model.name, contextTokens: model.contextTokens, heapValues: this.#exposure };
    events.emit({ type: EventType.STATE_SNAPSHOT, snapshot });
    try {
      await this.#converse();
      events.finishStep();
      const { reply } = this;
      const value = followUpsOf(reply.steps.at(-1)!.text, answersOf([reply]));
      events.emit({ type: EventType.CUSTOM, name: FOLLOW_UPS, value });
      events.emit({ type: EventType.RUN_FINISHED, ...ids, outcome: { type: 'success' } });
    } catch (error) {
      events.finishStep();
      if (this.#stop.signal.aborted)
        return events.emit({ type: EventType.RUN_FINISHED, ...ids, outcome: { type: 'cancelled' } });
      const code = error instanceof ModelFailure ? error.code : undefined;
      events.emit({ type: EventType.RUN_ERROR, message: (error as Error).message, code });
    }
  }

  async #converse(): Promise<void> {
    const events = this.#events;
    const withheld = this.#options.earlier.length - this.#remembered.length;
    for (let step = 1, failures = 0; ; step++) {
      events.startStep(`turn ${step}`);
      if (withheld > 0) {
        events.notice(
          `The model was not shown ${plural(withheld, 'earlier reply', 'earlier replies')}, made with more heap values than it may see.`,
        );
      }
      const mustAnswer = failures > RETRIES || step === MOST_STEPS;
      const { calls, ranOutOfRoom, sealedReasoning } = await this.#hearModel(mustAnswer);
      if (sealedReasoning) events.seal(sealedReasoning);
      if (ranOutOfRoom)
        events.notice(
          'The model ran out of room before it finished. Start a new chat, or give it a larger context window.',
        );
      if (calls.length > 0 && !mustAnswer) {
        const anyWorked = await this.#answer(calls, failures, step === MOST_STEPS - 1);
        failures = anyWorked ? 0 : failures + 1;
        continue;
      }
      if (step === MOST_STEPS)
        events.notice(`Stopped after ${MOST_STEPS} turns. Ask it to go on if it was close.`);
      else if (!this.reply.steps.at(-1)!.text.trim())
        events.notice(
          'The model ended without an answer. Ask in other words, or choose a more capable model.',
        );
      return;
    }
  }

  /** One turn of the model. It is asked again after a rate limit or an overflow, unless it had begun to speak. */
  async #hearModel(mustAnswer: boolean): Promise<Extract<Piece, { kind: 'end' }>> {
    const { model, patience = PATIENCE } = this.#options;
    const { signal } = this.#stop;
    for (let waits = 0, squeezes = 0; ;) {
      const request = this.#request(mustAnswer);
      let hasSpoken = false;
      try {
        for await (const piece of streamWithin(patience, model.client, request, signal)) {
          if (piece.kind === 'end') return piece;
          if (piece.kind === 'busy') continue;
          hasSpoken = true;
          this.#events.write(piece.kind, piece.text);
        }
      } catch (error) {
        if (!(error instanceof ModelFailure) || hasSpoken) throw error;
        if (error.code === 'context' && squeezes++ < MOST_SQUEEZES) {
          this.#room = 0.6 * Math.min(this.#room, sizeOf([request.messages, request.tools]));
          continue;
        }
        const seconds = waitAfter(error, waits++, patience);
        if (seconds === undefined) throw error;
        const cause = error.code === 'busy' ? 'is busy' : 'has hit a rate limit';
        this.#events.notice(
          `The server ${cause}. Trying again after ${plural(Math.ceil(seconds), 'second')}.`,
        );
        await pause(seconds, signal);
      }
    }
  }

  #request(mustAnswer: boolean) {
    const { model, otherDumps = [] } = this.#options;
    const content = systemPrompt(this.#checkVisibility(), otherDumps);
    const tools = this.#calls.toolbox.offers();
    const { messages, leftOut } = remember(
      this.#remembered,
      this.reply,
      this.#room - sizeOf([content, tools]),
    );
    for (const note of leftOut) this.#events.notice(note);
    const system = { role: 'system' as const, content };
    return {
      model: model.name,
      contextTokens: model.contextTokens,
      messages: [system, ...messages],
      tools,
      mustAnswer,
    };
  }

  /** The person may change what the connection sees, or end it, at any time. */
  #checkVisibility(): Exposure {
    const { connection } = this.#options.heap;
    this.#stop.signal.throwIfAborted();
    if (connection.closed) throw new Error('The model was disconnected. Ask again to connect it.');
    if (exceeds(this.#exposure, connection.visibility.peek())) {
      throw new Error('You reduced what the model may see, so this run was ended. Ask again.');
    }
    return (this.#exposure = connection.reveal());
  }

  /** Says whether any call worked. */
  async #answer(asked: ToolRequest[], failures: number, isLastChance: boolean): Promise<boolean> {
    const requests = this.#withOwnIds(asked.slice(0, MOST_CALLS_IN_A_STEP));
    for (const request of requests) this.#events.call(request);
    let anyWorked = false;
    for (const request of requests) {
      this.#checkVisibility();
      const { surface, ...result } = await this.#calls.answer(request, this.#stop.signal);
      this.#checkVisibility();
      anyWorked ||= !result.failed;
      const isLast = request === requests.at(-1);
      const advice = isLast && (isLastChance ? OUT_OF_STEPS : !anyWorked && trySimpler(failures + 1));
      this.#events.result(request.id, {
        ...result,
        text: advice ? `${result.text}\n${advice}` : result.text,
      });
      if (surface) this.#events.show(surface);
    }
    return anyWorked;
  }

  /** A server's own ids are kept, since its sealed reasoning may name them. Some give none, or `call_0` every time. */
  #withOwnIds(requests: ToolRequest[]): ToolRequest[] {
    const used = new Set(callsOf([...this.#options.earlier, this.reply]).map(({ id }) => id));
    return requests.map((request) => {
      // Nine letters and digits is the strictest form that a provider demands.
      const id = request.id && !used.has(request.id) ? request.id : randomId(5).slice(1);
      used.add(id);
      return { ...request, id, name: request.name || 'unnamed' };
    });
  }
}

/** Ends early when stopped. */
const pause = (seconds: number, signal: AbortSignal) =>
  new Promise((resolve) => {
    setTimeout(resolve, seconds * 1000);
    signal.addEventListener('abort', resolve, { once: true });
  });
