import { computed, type ReadonlySignal } from '@preact/signals-core';
import { greatest, isExposure, type Exposure } from './exposure';
import { faultyField, isText, optional } from './fields';
import { randomId, type RecordKind, type RecordLog, type RecordOf } from './record-log';

export const SESSIONS_KEPT = 100;
/** Of one session, besides its conclusions. An agent in a loop must not fill the storage that notes live in. */
export const CALLS_KEPT = 2000;
/** Ends the id of a call that concluded. */
const CONCLUDED = '.concluded';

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

export const CALL: RecordKind<CallFields> = {
  kind: 'agent-call',
  version: 1,
  fields: {
    session: isText,
    client: isText,
    via: isText,
    fileName: optional(isText),
    tool: isText,
    arguments: isText,
    reason: isText,
    verb: isText,
    thing: optional(isText),
    place: optional(isText),
    outcome: isText,
    refusal: optional(isText),
    conclusion: optional(
      (value) => !faultyField(Object(value), { faultyReference: isText, rootCause: isText }),
    ),
    milliseconds: Number.isFinite,
    exposure: isExposure,
  },
};

/** Makes ids that sort by time, so that old sessions and calls are found without reading any. */
function idsInOrder(): () => string {
  let last = 0;
  return () => (last = Math.max(Date.now(), last + 1)).toString(36).padStart(9, '0') + randomId(2);
}

/** Starts the id of each of the session's calls. */
export const newSessionId = idsInOrder();
const newCallId = idsInOrder();

export function logCall(log: RecordLog, dump: string, call: CallFields): Promise<void> {
  const id = `${call.session}.${newCallId()}.${call.exposure}${call.conclusion ? CONCLUDED : ''}`;
  return log.append(CALL, dump, call, id);
}

/** The most that a session has been shown, in any window or process. Its calls' ids tell, so none is read. */
export async function exposureOf(log: RecordLog, session: string): Promise<Exposure> {
  const own = (await log.ids({ kind: CALL.kind })).filter((id) => id.startsWith(`${session}.`));
  return greatest(own.map((id) => id.split('.')[2]).filter(isExposure));
}

export async function dropOldCalls(log: RecordLog): Promise<void> {
  const newestFirst = (await log.ids({ kind: CALL.kind })).sort().reverse();
  const callsBySession = new Map<string, number>();
  const isOld = (id: string) => {
    const [session] = id.split('.');
    const calls = (callsBySession.get(session) ?? 0) + 1;
    callsBySession.set(session, calls);
    return callsBySession.size > SESSIONS_KEPT || (calls > CALLS_KEPT && !id.endsWith(CONCLUDED));
  };
  await log.erase(newestFirst.filter(isOld));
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
