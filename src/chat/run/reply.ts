import { EventType, type AGUIEvent } from '@ag-ui/core';
import type { Exposure } from '../../investigation/exposure';
import { isRecord } from '../../investigation/fields';
import { type ToolRequest } from '../models/model';
import { FOLLOW_UPS, NOTICE, RESULT, SURFACE, type CallResult } from './events';

export interface Call extends ToolRequest {
  /** Absent while it runs, and if the run ended first. */
  result?: CallResult;
}

/** One turn of the model, and the calls that it asked for. */
export interface Step {
  text: string;
  reasoning: string;
  sealedReasoning?: string;
  calls: Call[];
  notices: string[];
}

export type Outcome = { kind: 'answered' | 'stopped' } | { kind: 'failed'; message: string; code?: string };

/** A question and all that came of it. */
export interface Reply {
  id: string;
  question: string;
  model: string;
  /** The most of the heap's values that it may quote. */
  exposure: Exposure;
  steps: Step[];
  /** Each surface's A2UI messages, by its id. */
  surfaces: Map<string, unknown>;
  followUps: string[];
  /** Absent while it runs, and if the page closed first. */
  outcome?: Outcome;
  events: readonly AGUIEvent[];
}

/** The events are all that is kept of a run: the window and the model's memory are both read from them. */
export function readReply(id: string, exposure: Exposure, events: readonly AGUIEvent[]): Reply {
  const reply: Reply = {
    id,
    question: '',
    model: '',
    exposure,
    steps: [],
    surfaces: new Map(),
    followUps: [],
    events,
  };
  const newStep = (): Step => ({ text: '', reasoning: '', calls: [], notices: [] });
  let step = newStep();
  const callOf = (callId: unknown) => step.calls.find((call) => call.id === callId);

  for (const event of events) {
    switch (event.type) {
      case EventType.RUN_STARTED:
        reply.question = String(event.input?.messages.at(-1)?.content ?? '');
        break;
      case EventType.STATE_SNAPSHOT:
        reply.model = String(event.snapshot?.model ?? '');
        break;
      case EventType.STEP_STARTED:
        reply.steps.push((step = newStep()));
        break;
      case EventType.TEXT_MESSAGE_CONTENT:
        step.text += event.delta;
        break;
      case EventType.REASONING_MESSAGE_CONTENT:
        step.reasoning += event.delta;
        break;
      case EventType.REASONING_ENCRYPTED_VALUE:
        step.sealedReasoning = event.encryptedValue;
        break;
      case EventType.TOOL_CALL_START:
        step.calls.push({ id: event.toolCallId, name: event.toolCallName, arguments: '' });
        break;
      case EventType.TOOL_CALL_ARGS:
      case EventType.TOOL_CALL_RESULT: {
        const call = callOf(event.toolCallId);
        if (call && 'delta' in event) call.arguments += event.delta;
        else if (call && 'content' in event) call.result = { text: String(event.content) };
        break;
      }
      case EventType.ACTIVITY_SNAPSHOT:
        if (event.activityType === SURFACE)
          reply.surfaces.set(event.messageId, event.content.a2ui_operations);
        break;
      case EventType.CUSTOM: {
        const { name, value } = event as { name: string; value: unknown };
        if (name === NOTICE) step.notices.push(String(value));
        if (name === FOLLOW_UPS && Array.isArray(value)) reply.followUps = value.map(String);
        if (name !== RESULT || !isRecord(value)) break;
        const { result } = callOf(value.toolCallId) ?? {};
        if (result) result.failed = value.failed === true;
        if (result && isRecord(value.answer))
          Object.assign(result, { ref: String(value.ref), answer: value.answer });
        break;
      }
      case EventType.RUN_FINISHED:
        reply.outcome = { kind: event.outcome?.type === 'cancelled' ? 'stopped' : 'answered' };
        break;
      case EventType.RUN_ERROR:
        reply.outcome = { kind: 'failed', message: event.message, code: event.code };
    }
  }
  return reply;
}

export const callsOf = (replies: readonly Reply[]): Call[] =>
  replies.flatMap(({ steps }) => steps.flatMap(({ calls }) => calls));

/** A call that the heap answered. */
export interface Answered extends Call {
  result: CallResult & Required<Pick<CallResult, 'ref' | 'answer'>>;
}

export const answersOf = (replies: readonly Reply[]): Answered[] =>
  callsOf(replies).filter((call): call is Answered => call.result?.answer !== undefined);
