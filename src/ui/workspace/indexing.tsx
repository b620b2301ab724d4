import { Check } from 'lucide-preact';
import { useEffect, useState } from 'preact/hooks';
import { formatBytes, plural } from '../../heap/wording';
import { INDEX_PHASES, type EarlyHistogramRow, type IndexProgress } from '../../index/model';
import type { OpenDump } from '../../tools/dumps/open-dump';
import { Button } from '../widgets/buttons';
import { ClassLink } from '../widgets/links';
import { Screen, Section } from '../widgets/screen';
import { TallyTable } from '../widgets/tally-table';
import { ProgressBar } from '../widgets/states';

const PHASE_NAMES: Record<IndexProgress['phase'], string> = {
  reading: 'Reading the file',
  linking: 'Linking references',
  marking: 'Finding what is alive',
  dominators: 'Finding dominators',
  sizes: 'Adding up sizes',
};
/** Every frame that is drawn takes time from the cores that index. */
const REDRAW_MS = 250;
const EARLY_ROWS = 18;
const [FIRST, SECOND] = INDEX_PHASES;
/** The histogram can arrive before the next word of progress does. */
const JUST_READ = { phase: SECOND, fraction: 0 };

export function Indexing({ dump }: { dump: OpenDump }) {
  const { progress, rows } = useSampled(dump);
  return (
    <Screen
      title={`Opening ${dump.fileName}`}
      subtitle={formatBytes(dump.origin.fileBytes)}
      toolbar={<Button onClick={() => dump.close()}>Cancel</Button>}
    >
      <Phases progress={rows && (progress?.phase ?? FIRST) === FIRST ? JUST_READ : progress} />
      {rows && <EarlyHistogram rows={rows} />}
    </Screen>
  );
}

/** Keeps the last that the dump said, so that nothing is drawn again as the open ends. */
function useSampled(dump: OpenDump) {
  const [progress, setProgress] = useState(dump.progress.peek());
  const [rows, setRows] = useState(dump.earlyHistogram.peek());
  useEffect(() => {
    const timer = setInterval(() => setProgress((last) => dump.progress.peek() ?? last), REDRAW_MS);
    const unsubscribe = dump.earlyHistogram.subscribe((found) => found && setRows(found));
    return () => {
      clearInterval(timer);
      unsubscribe();
    };
  }, [dump]);
  return { progress, rows };
}

function Phases({ progress }: { progress: IndexProgress | undefined }) {
  const now = INDEX_PHASES.indexOf(progress?.phase ?? FIRST);
  return (
    <ol class="phases plain-list" aria-busy="true">
      {INDEX_PHASES.map((phase, at) => (
        <li aria-current={at === now ? 'step' : undefined}>
          <ProgressBar
            label={PHASE_NAMES[phase]}
            fraction={at === now ? (progress?.fraction ?? 0) : Number(at < now)}
          />
          <div class="row">
            {PHASE_NAMES[phase]}
            {at < now && <Check />}
          </div>
        </li>
      ))}
    </ol>
  );
}

function EarlyHistogram({ rows }: { rows: EarlyHistogramRow[] }) {
  const objects = rows.reduce((sum, row) => sum + row.objects, 0);
  const bytes = rows.reduce((sum, row) => sum + row.shallowBytes, 0);
  return (
    <div class="early-histogram">
      <Section
        title="Largest classes so far"
        aside={
          <span class="muted">
            The largest {rows.length} have {plural(objects, 'object')}, {formatBytes(bytes)}, garbage included
          </span>
        }
      >
        <TallyTable
          heading="Class"
          whole={bytes}
          rows={rows.slice(0, EARLY_ROWS).map(({ className, objects, shallowBytes }) => ({
            name: <ClassLink name={className} full />,
            objects,
            bytes: shallowBytes,
          }))}
        />
      </Section>
    </div>
  );
}
