import { HardDrive } from 'lucide-preact';
import { useEffect } from 'preact/hooks';
import { formatBytes, formatCount, plural } from '../../heap/wording';
import { records } from '../../investigation/browser-records';
import { bytesIn, CACHE_SHARE_OF_QUOTA, type CacheEntry } from '../../storage/dump-cache';
import type { RecentDump } from '../../storage/recent-dumps';
import { dumps } from '../../tools/dumps/browser-dumps';
import { CapturesSection } from '../device/captures-section';
import { Bytes, ShareBar } from '../widgets/amounts';
import { Button } from '../widgets/buttons';
import { formatAgo, formatTime } from '../widgets/format';
import { Screen, Section } from '../widgets/screen';
import { Empty, Notice } from '../widgets/states';
import { reportFailure } from '../widgets/toast';
import { useWork } from '../widgets/use-answer';
import { forgetEverything, forgetIndex, forgetOtherRecords, otherRecords, recordsAbout } from './forget';
import './storage.css';

export default function StorageScreen() {
  useEffect(() => void dumps.library.refresh(), []);
  const recent = dumps.recent.value;
  return (
    <Screen title="Storage" subtitle="What Holdfast keeps in this browser">
      <Usage cachedBytes={bytesIn(dumps.library.cached.value)} />
      <CapturesSection />
      {recent.length === 0 ? (
        <Empty icon={HardDrive} title="No index is stored">
          Open a heap dump, and its index is kept here so that it reopens at once.
        </Empty>
      ) : (
        <Section title="Dumps">
          <table class="simple-table storage-table">
            <thead>
              <tr>
                <th>Dump</th>
                <th>Opened</th>
                <th class="numeric">File</th>
                <th class="numeric">Index</th>
                <th class="numeric" title="The content of an archive">
                  Unpacked
                </th>
                <th class="numeric" title="Notes, stars and agent log entries, with their edits">
                  Records
                </th>
                <th>Forget</th>
              </tr>
            </thead>
            <tbody>
              {recent.map((dump) => (
                <Row key={dump.fingerprint} dump={dump} />
              ))}
            </tbody>
          </table>
        </Section>
      )}
      <OtherRecords />
    </Screen>
  );
}

function OtherRecords() {
  const { value } = useWork(otherRecords, [dumps.recent.value, records.revision.value]);
  if (!value?.count) return null;
  return (
    <Section title="Other records">
      <div class="row">
        <span>
          {plural(value.count, 'record')} about no dump, or about dumps that are not listed here, such as an
          import.
        </span>
        <Button onClick={() => forgetOtherRecords().catch(reportFailure)}>Forget them…</Button>
      </div>
    </Section>
  );
}

function Usage({ cachedBytes }: { cachedBytes: number }) {
  const { value } = useWork(
    () => Promise.all([navigator.storage.estimate(), navigator.storage.persisted()]),
    [cachedBytes],
  );
  if (!value) return null;
  const [{ quota = 0 }, persisted] = value;
  const limit = quota * CACHE_SHARE_OF_QUOTA;
  return (
    <Section title="Cache">
      <div class="stack storage-usage">
        <ShareBar fraction={cachedBytes / limit} />
        <p>
          <strong>{formatBytes(cachedBytes)}</strong> cached, of about {formatBytes(limit)}.{' '}
          <span class="muted">
            Past that, the indexes used longest ago make room. Holdfast never removes notes or stars by
            itself. An archive’s unpacked copy holds everything that was in the heap.
          </span>
        </p>
        {!persisted && (
          <Notice kind="warning">
            This browser may evict all of Holdfast’s storage when the disk runs low. Export an investigation
            from its Notes screen to keep it safe.
          </Notice>
        )}
      </div>
    </Section>
  );
}

function Row({ dump }: { dump: RecentDump }) {
  const name = dumps.recentName(dump);
  const cached = dumps.library.cachedOf(dump.fingerprint);
  const recorded = useWork(() => recordsAbout(dump), [dump.fingerprint, records.revision.value]).value;
  const sizeOf = (kind: CacheEntry['kind']) => {
    const bytes = bytesIn(cached.filter((entry) => entry.kind === kind));
    return <td class="numeric">{bytes > 0 ? <Bytes value={bytes} /> : <span class="muted">none</span>}</td>;
  };
  return (
    <tr>
      <td class="truncate" title={name}>
        {name}
        {dump.options.mapping && <span class="muted"> with {dump.options.mapping.name}</span>}
      </td>
      <td title={formatTime(dump.openedAt)}>{formatAgo(dump.openedAt)}</td>
      <td class="numeric">
        <Bytes value={dump.fileBytes} />
      </td>
      {sizeOf('index')}
      {sizeOf('unpacked')}
      <td class="numeric">{recorded !== undefined && formatCount(recorded)}</td>
      <td>
        <div class="row">
          <Button
            aria-label={`Forget the index of ${name}`}
            disabled={cached.length === 0}
            onClick={() => forgetIndex(dump).catch(reportFailure)}
          >
            Index…
          </Button>
          <Button
            aria-label={`Forget everything about ${name}`}
            onClick={() => forgetEverything(dump).catch(reportFailure)}
          >
            Everything…
          </Button>
        </div>
      </td>
    </tr>
  );
}
