import { Bot } from 'lucide-preact';
import { useEffect, useMemo, useState } from 'preact/hooks';
import { shortIdentity } from '../../bytes/fingerprint';
import { SESSIONS_KEPT, sessionsIn, type Session } from '../../investigation/agent-log';
import { records } from '../../investigation/browser-records';
import type { ScreenProps } from '../screens';
import { PlaceLink } from '../widgets/links';
import { Screen, Section } from '../widgets/screen';
import { Badge, Empty, Loading, Notice } from '../widgets/states';
import { AgentAccess } from './agent-access';
import { SessionLog } from './session-log';

export default function AgentLogsScreen({ dump, place }: Partial<ScreenProps<'agent-logs'>>) {
  const { sessions, loaded } = useMemo(() => sessionsIn(records), []);
  const [loading, setLoading] = useState(true);
  // The shell reports a log that cannot be read.
  useEffect(() => void loaded.catch(() => undefined).then(() => setLoading(false)), [loaded]);
  const only = place?.session;
  const current = dump?.identity.value;
  const groups = byDump(
    sessions.value.filter(({ session }) => !only || session === only),
    current,
  );

  return (
    <Screen
      title="Agent logs"
      subtitle={
        only ? `Session ${only}` : `Every call that an agent made, in the newest ${SESSIONS_KEPT} sessions`
      }
      toolbar={only && <PlaceLink place={{ kind: 'agent-logs' }}>All sessions</PlaceLink>}
    >
      {!only && (
        <Section title="Access">
          <AgentAccess />
        </Section>
      )}
      {groups.map(([identity, group], rank) => (
        <Section key={identity} title={<DumpTitle session={group[0]} isCurrent={identity === current} />}>
          {group.map((session, age) => (
            <SessionLog
              key={session.session}
              session={session}
              isCurrent={identity === current}
              startsOpen={Boolean(only) || rank + age === 0}
            />
          ))}
        </Section>
      ))}
      {groups.length === 0 && (loading ? <Loading /> : <NoSessions only={only} />)}
    </Screen>
  );
}

/** The dump in sight first, then the others by their latest session, then the calls about no dump. */
function byDump(sessions: Session[], current: string | undefined): [string, Session[]][] {
  const groups = new Map<string, Session[]>();
  for (const session of sessions) groups.set(session.dump, [...(groups.get(session.dump) ?? []), session]);
  const rank = (identity: string) => (identity === current ? 0 : identity ? 1 : 2);
  return [...groups].sort(([a], [b]) => rank(a) - rank(b));
}

function DumpTitle({ session: { dump, fileName }, isCurrent }: { session: Session; isCurrent: boolean }) {
  if (!dump) return <>Not about one dump</>;
  return (
    <span>
      {fileName}
      <span class="muted mono">~{shortIdentity(dump)}</span>{' '}
      {isCurrent && <Badge kind="accent">This dump</Badge>}
    </span>
  );
}

function NoSessions({ only }: { only: string | undefined }) {
  if (only)
    return <Notice>This session is not here. It is older than those kept, or was recorded elsewhere.</Notice>;
  return (
    <Empty icon={Bot} title="No agent has called yet">
      An agent reaches this page through WebMCP, postMessage or the holdfast command. Its calls appear here as
      it makes them, each with its reason.
    </Empty>
  );
}
