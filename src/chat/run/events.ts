import { EventType, type AGUIEvent } from '@ag-ui/core';
import { randomId } from '../../investigation/record-log';
import type { ToolRequest } from '../models/model';
import type { Surface } from '../visuals/catalog';
import { operationsOf } from '../visuals/operations';

/** The names of Holdfast's `CUSTOM` events. They are stored, so they never change. */
export const RESULT = 'holdfast.result';
export const NOTICE = 'holdfast.notice';
export const FOLLOW_UPS = 'holdfast.follow-ups';
export const SURFACE = 'a2ui-surface';

type Unstamped<Event = AGUIEvent> = Event extends AGUIEvent ? Omit<Event, 'timestamp'> : never;

/** Writes a run as AG-UI events, closing each message before anything else follows it. */
export class RunEvents {
  /** Pieces of one message are joined here. The listener gets each as it comes. */
  readonly all: AGUIEvent[] = [];
  readonly #listener: (event: AGUIEvent) => void;
  readonly #noticed = new Set<string>();
  #open: { kind: 'text' | 'reasoning'; messageId: string } | undefined;
  #stepName: string | undefined;

  constructor(listener: (event: AGUIEvent) => void) {
    this.#listener = listener;
  }

  emit(event: Unstamped): void {
    this.#closeMessage();
    this.#add(event);
  }

  startStep(stepName: string): void {
    this.finishStep();
    this.emit({ type: EventType.STEP_STARTED, stepName: (this.#stepName = stepName) });
  }

  finishStep(): void {
    if (this.#stepName) this.emit({ type: EventType.STEP_FINISHED, stepName: this.#stepName });
    this.#stepName = undefined;
  }

  write(kind: 'text' | 'reasoning', delta: string): void {
    if (this.#open?.kind !== kind) {
      const messageId = randomId(6);
      if (kind === 'text') this.emit({ type: EventType.TEXT_MESSAGE_START, messageId, role: 'assistant' });
      else {
        this.emit({ type: EventType.REASONING_START, messageId });
        this.emit({ type: EventType.REASONING_MESSAGE_START, messageId, role: 'reasoning' });
      }
      this.#open = { kind, messageId };
    }
    const type = kind === 'text' ? EventType.TEXT_MESSAGE_CONTENT : EventType.REASONING_MESSAGE_CONTENT;
    this.#add({ type, messageId: this.#open.messageId, delta });
  }

  /** Reasoning that means something only to the provider, which wants it back with the message. */
  seal(encryptedValue: string): void {
    const entityId = this.#open?.messageId ?? randomId(6);
    this.emit({ type: EventType.REASONING_ENCRYPTED_VALUE, subtype: 'message', entityId, encryptedValue });
  }

  call({ id: toolCallId, name, arguments: delta }: ToolRequest): void {
    this.emit({ type: EventType.TOOL_CALL_START, toolCallId, toolCallName: name });
    this.emit({ type: EventType.TOOL_CALL_ARGS, toolCallId, delta: delta || '{}' });
    this.emit({ type: EventType.TOOL_CALL_END, toolCallId });
  }

  /** `text` is for the model. The rest is what charts and proofs are made of. */
  result(toolCallId: string, { text, ...value }: CallResult): void {
    this.emit({
      type: EventType.TOOL_CALL_RESULT,
      messageId: randomId(6),
      toolCallId,
      role: 'tool',
      content: text,
    });
    this.emit({ type: EventType.CUSTOM, name: RESULT, value: { toolCallId, ...value } });
  }

  /** A surface whose id was shown before takes that one's place. */
  show(surface: Surface): void {
    const content = { a2ui_operations: operationsOf(surface) };
    this.emit({ type: EventType.ACTIVITY_SNAPSHOT, messageId: surface.id, activityType: SURFACE, content });
  }

  /** Tells the person something, once in a run. */
  notice(text: string): void {
    if (!this.#noticed.has(text)) this.emit({ type: EventType.CUSTOM, name: NOTICE, value: text });
    this.#noticed.add(text);
  }

  #closeMessage(): void {
    if (!this.#open) return;
    const { kind, messageId } = this.#open;
    this.#open = undefined;
    if (kind === 'text') return this.#add({ type: EventType.TEXT_MESSAGE_END, messageId });
    this.#add({ type: EventType.REASONING_MESSAGE_END, messageId });
    this.#add({ type: EventType.REASONING_END, messageId });
  }

  #add(unstamped: Unstamped): void {
    const event = { ...unstamped, timestamp: Date.now() } as AGUIEvent;
    const last = this.all.at(-1);
    if (last && isContent(last) && isContent(event))
      this.all[this.all.length - 1] = { ...last, delta: last.delta + event.delta };
    else this.all.push(event);
    this.#listener(event);
  }
}

const isContent = (event: AGUIEvent) =>
  event.type === EventType.TEXT_MESSAGE_CONTENT || event.type === EventType.REASONING_MESSAGE_CONTENT;

export interface CallResult {
  text: string;
  failed?: boolean;
  /** `r1`, `r2`… through the conversation: what the model and the person call a result by. */
  ref?: string;
  answer?: Record<string, unknown>;
}
