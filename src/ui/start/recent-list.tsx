import { FileBox } from 'lucide-preact';
import { useState } from 'preact/hooks';
import { formatBytes, plural } from '../../heap/wording';
import { browserCaptures } from '../../storage/browser/captures';
import type { RecentDump } from '../../storage/recent-dumps';
import { dumps } from '../../tools/dumps/browser-dumps';
import { showDump } from '../navigation/navigation';
import { openRecent } from '../opening/open-files';
import { Button } from '../widgets/buttons';
import { formatAgo } from '../widgets/format';
import { Section } from '../widgets/screen';
import { Badge } from '../widgets/states';
import { useWork } from '../widgets/use-answer';

const SHOWN_AT_FIRST = 6;

export function RecentList() {
  const [all, setAll] = useState(false);
  const recent = dumps.recent.value;
  if (recent.length === 0) return null;
  const more = !all && recent.length > SHOWN_AT_FIRST && (
    <Button kind="quiet" onClick={() => setAll(true)}>
      Show all {recent.length}
    </Button>
  );
  return (
    <Section title="Recent" aside={more}>
      <ul class="plain-list dump-list">
        {(all ? recent : recent.slice(0, SHOWN_AT_FIRST)).map((dump) => (
          <RecentRow key={dump.fingerprint} dump={dump} />
        ))}
      </ul>
    </Section>
  );
}

function RecentRow({ dump }: { dump: RecentDump }) {
  const open = dumps.open.value.find(
    ({ origin, state }) => origin.fingerprint === dump.fingerprint && state.value !== 'failed',
  );
  const captured = useWork(() => browserCaptures.find(dump.fileName), [dump.fileName]).value !== undefined;
  const isAtHand = dumps.library.isCached(dump, dump.options) || captured;
  return (
    <DumpRow
      name={dumps.recentName(dump)}
      badge={open ? 'open' : isAtHand ? undefined : 'needs its file'}
      facts={[plural(dump.objects, 'object'), formatBytes(dump.fileBytes), formatAgo(dump.openedAt)]}
      onClick={() => (open ? showDump(open) : openRecent(dump))}
    />
  );
}

interface DumpRowProps {
  name: string;
  badge?: string;
  facts: string[];
  onClick(): void;
}

export function DumpRow({ name, badge, facts, onClick }: DumpRowProps) {
  return (
    <li>
      <button type="button" onClick={onClick}>
        <FileBox />
        <strong class="truncate">{name}</strong>
        {badge && <Badge>{badge}</Badge>}
        <span class="spacer" />
        {facts.map((fact) => (
          <span class="muted numeric">{fact}</span>
        ))}
      </button>
    </li>
  );
}
