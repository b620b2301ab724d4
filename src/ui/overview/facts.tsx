import { formatBytes, formatCount } from '../../heap/wording';
import { STRENGTHS, type Strength } from '../../index/model';
import { requestFile } from '../opening/request-file';
import { chooseMapping } from '../opening/side-files';
import { Button } from '../widgets/buttons';
import { Section } from '../widgets/screen';
import { TallyTable } from '../widgets/tally-table';
import { useDump } from '../widgets/use-dump';
import type { OverviewSectionProps } from './overview-screen';

const STRENGTH_NAMES: Record<Strength, string> = {
  strong: 'Strongly',
  soft: 'Only softly',
  weak: 'Only weakly',
  finalizer: 'Until finalized',
  phantom: 'As phantoms',
  unreachable: 'Not at all: garbage',
};

export function Figures({ overview }: OverviewSectionProps) {
  const figures = {
    'In use': formatBytes(overview.reachable.bytes),
    Objects: formatCount(overview.reachable.objects),
    Garbage: formatBytes(overview.unreachable.bytes),
    Classes: formatCount(overview.classes),
    'Class loaders': formatCount(overview.classLoaders),
    Threads: formatCount(overview.threads),
    'GC roots': formatCount(overview.gcRoots),
  };
  return (
    <dl class="figures">
      {Object.entries(figures).map(([name, value]) => (
        <div>
          <dt class="muted">{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

export function Reachability({
  overview: { byStrength, byAndroidHeap, reachable, unreachable },
}: OverviewSectionProps) {
  const whole = reachable.bytes + unreachable.bytes;
  const strengths = STRENGTHS.map((strength) => ({
    name: STRENGTH_NAMES[strength],
    ...byStrength[strength],
  }));
  const heaps = Object.entries(byAndroidHeap ?? {}).map(([name, tally]) => ({ name, ...tally }));
  return (
    <Section title="How it is held">
      <div class="stack">
        <TallyTable heading="Reachable" whole={whole} rows={strengths.filter(({ objects }) => objects > 0)} />
        {heaps.length > 0 && <TallyTable heading="Android heap" whole={whole} rows={heaps} />}
      </div>
    </Section>
  );
}

export function DumpFacts({
  overview: { layout, format, idSize, runtime, accounting },
}: OverviewSectionProps) {
  const dump = useDump();
  const { mapping } = dump.options.value;
  return (
    <Section title="This dump">
      <dl class="facts dump-facts">
        <dt>File</dt>
        <dd>
          {dump.fileName}, {formatBytes(dump.origin.fileBytes)}{' '}
          {dump.fileAccess.value !== 'attached' && (
            <Button onClick={() => requestFile(dump)}>Allow access to read values</Button>
          )}
        </dd>
        <dt>Runtime</dt>
        <dd>{runtime.description}</dd>
        <dt>Format</dt>
        <dd>
          {format}, {idSize}-byte ids
        </dd>
        <dt>Layout</dt>
        <dd>
          {layout.objectHeader}-byte headers ({layout.arrayHeader} for arrays), {layout.reference}-byte
          references, aligned to {layout.alignment}.{' '}
          {accounting === 'mat' ? 'As Eclipse MAT assumes.' : 'Inferred from the dump.'}
        </dd>
        <dt>Names</dt>
        <dd>
          {mapping && `Restored with ${mapping.name} `}
          <Button onClick={() => chooseMapping(dump)}>{mapping ? 'Change…' : 'Apply a mapping.txt…'}</Button>
        </dd>
      </dl>
    </Section>
  );
}
