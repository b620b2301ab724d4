import { computed, type ReadonlySignal } from '@preact/signals-core';
import { isExposure, type Exposure } from './exposure';
import { randomId, type RecordKind, type RecordLog, type RecordOf } from './record-log';

export const SESSIONS_KEPT = 100;

export interface CallFields {
  session: string;
  /** The name that the client gave itself. */
  client: string;
  /** How it came in: `WebMCP`, an origin. */
  via: string;
  fileName?: string;
  tool: string;
  /** As JSON, cut short if long. */
  arguments: string;
  reason: string;
  /** The call as a sentence: "Looked at", then the thing, which leads to `place`. */
  verb: string;
  thing?: string;
  place?: string;
  outcome: 'answered' | 'refused' | 'cancelled';
  refusal?: string;
  conclusion?: Conclusion;
  milliseconds: number;
  /** What the agent had been shown by then. Any text here may quote that much. */
  exposure: Exposure;
}

export interface Conclusion {
  faultyReference: string;
  rootCause: string;
}

export type LoggedCall = RecordOf<CallFields>;

/** One connection's calls about one dump. */
export interface Session {
  session: string;
  dump: string;
  client: string;
  via: string;
  fileName?: string;
  /** Oldest first, and never empty. */
  calls: LoggedCall[];
}

const isText = (value: unknown) => typeof value === 'string';

const CALL: RecordKind<CallFields> = {
  kind: 'agent-call',
  version: 1,
  accepts: (call) => {
    const { faultyReference, rootCause } = (call.conclusion ?? {}) as Partial<Conclusion>;
    return (
      [call.session, call.client, call.via, call.tool, call.arguments, call.reason, call.verb].every(
        isText,
      ) &&
      [call.fileName, call.thing, call.place, call.refusal].every((text) => isText(text ?? '')) &&
      (call.conclusion === undefined || [faultyReference, rootCause].every(isText)) &&
      isText(call.outcome) &&
      Number.isFinite(call.milliseconds) &&
      isExposure(call.exposure)
    );
  },
};

let lastStart = 0;

/** Sorts by time, and starts the id of each of its calls, so old sessions are found without reading any. */
export function newSessionId(): string {
  lastStart = Math.max(Date.now(), lastStart + 1);
  return lastStart.toString(36).padStart(9, '0') + randomId(2);
}

export function logCall(log: RecordLog, dump: string, call: CallFields): Promise<void> {
  return log.append(CALL, dump, call, `${call.session}.${randomId(6)}`);
}

export async function dropOldSessions(log: RecordLog): Promise<void> {
  const ids = await log.ids({ kind: CALL.kind });
  const sessionOf = (id: string) => id.split('.')[0];
  const kept = new Set([...new Set(ids.map(sessionOf))].sort().slice(-SESSIONS_KEPT));
  await log.erase(ids.filter((id) => !kept.has(sessionOf(id))));
}

/** The sessions about one dump, or about all, the one that started last first. */
export function sessionsIn(
  log: RecordLog,
  dump?: string,
): { sessions: ReadonlySignal<Session[]>; loaded: Promise<void> } {
  const { records, loaded } = log.view(CALL, dump);
  return { sessions: computed(() => groupCalls(records.value)), loaded };
}

function groupCalls(calls: LoggedCall[]): Session[] {
  const sessions = new Map<string, Session>();
  for (const call of calls) {
    const { session, dump, client, via, fileName } = call;
    const key = `${session}/${dump}`;
    const found = sessions.get(key) ?? { session, dump, client, via, fileName, calls: [] };
    found.calls.push(call);
    sessions.set(key, found);
  }
  return [...sessions.values()].reverse();
}
