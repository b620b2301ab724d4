import { pageOf } from '../../analyses/listing/paging';
import type { Visibility } from '../../heap/obj';
import { Refusal } from '../../heap/refusal';
import { sessionsIn, type LoggedCall, type Session } from '../../investigation/agent-log';
import { exceeds } from '../../investigation/exposure';
import { quote, shortText } from '../registry/arguments';
import { defineTool } from '../registry/tool';

const WITHHELD = 'Its words may quote values that this connection is not shown.';

export const agentLog = defineTool({
  name: 'agent_log',
  description:
    "Earlier agents' sessions on this dump, latest first, with their conclusions; or one session's calls.",
  input: { session: shortText.optional() },
  lists: ['sessions', 'calls'],
  prose: ['rootCause', 'refusal', 'reason'],
  async run(args, { host, identity, connection, visibility }) {
    const { sessions, loaded } = sessionsIn(host.records, identity);
    await loaded;
    // Another agent's calls may name other dumps.
    const seen = sessions.value.filter(({ via }) => !connection.peer.scope || via === connection.peer.via);
    const answer: { total: number; yourSession: string; sessions?: object[]; calls?: object[] } = {
      total: seen.length,
      yourSession: connection.session,
    };
    if (!args.session)
      return { ...answer, sessions: pageOf(seen, args).map((one) => summarize(one, visibility)) };
    const calls = seen.find(({ session }) => session === args.session)?.calls;
    if (!calls) {
      throw new Refusal(
        `This dump has no session ${quote(args.session)}. Call agent_log without one to list them.`,
      );
    }
    return {
      ...answer,
      total: calls.length,
      calls: pageOf(calls, args).map((call) => describe(call, visibility)),
    };
  },
  sentence: ({ session }) => [
    'Read',
    {
      label: session ? `the log of session ${session}` : 'the agent logs',
      place: { kind: 'agent-logs', session },
    },
  ],
});

function summarize({ session, client, calls }: Session, visibility: Visibility) {
  return {
    session,
    client,
    started: timeOf(calls[0]),
    calls: calls.length,
    refused: calls.filter(({ outcome }) => outcome === 'refused').length,
    conclusions: calls.flatMap(({ conclusion, exposure }): object[] =>
      !conclusion ? [] : [exceeds(exposure, visibility) ? { withheld: WITHHELD } : conclusion],
    ),
  };
}

function describe(call: LoggedCall, visibility: Visibility) {
  const { tool, outcome, reason, refusal, conclusion } = call;
  const at = timeOf(call);
  if (!exceeds(call.exposure, visibility))
    return { at, tool, outcome, reason, arguments: call.arguments, refusal, conclusion };
  // Even the name of a tool is the agent's own text, if the call was refused.
  return { at, tool: outcome === 'answered' ? tool : undefined, outcome, withheld: WITHHELD };
}

/** An imported record may hold any number. */
const timeOf = ({ at }: LoggedCall) => new Date(at).toJSON();
