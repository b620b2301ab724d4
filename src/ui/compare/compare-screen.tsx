import { FolderOpen, GitCompareArrows } from 'lucide-preact';
import { useState } from 'preact/hooks';
import { compareProfiles, isOneProgram, type Comparison } from '../../analyses/growth/compare';
import { formatBytes } from '../../heap/wording';
import type { PlaceOf } from '../../investigation/place';
import { dumps } from '../../tools/dumps/browser-dumps';
import type { OpenDump } from '../../tools/dumps/open-dump';
import { go } from '../navigation/navigation';
import { chooseFiles } from '../opening/open-files';
import type { ScreenProps } from '../screens';
import { Answered } from '../widgets/answered';
import { Button, Segmented } from '../widgets/buttons';
import { Finding } from '../widgets/finding';
import { Select } from '../widgets/inputs';
import { PlaceLink } from '../widgets/links';
import { Plot } from '../widgets/plot/plot';
import { Screen } from '../widgets/screen';
import { Empty, Notice } from '../widgets/states';
import { useWork } from '../widgets/use-answer';
import { GrowthFlame, type Width } from './growth-flame';
import { GrowthTable } from './growth-tables';
import './compare.css';

const GROUPINGS = [
  { value: 'owner', label: 'By owner' },
  { value: 'class', label: 'By class' },
] as const;
const WIDTHS = [
  { value: 'change', label: 'Width is change' },
  { value: 'size', label: 'Width is size' },
] as const;
const MOST_LINES = 5;

const takenAt = (dump: OpenDump) => dump.summary.value?.takenAt ?? 0;
const revisionsOf = (some: OpenDump[]) => some.map(({ id, revision }) => `${id} ${revision.value}`).join();
/** To the second, since dumps of one name are often taken within a minute. */
const timeOf = (dump: OpenDump) =>
  new Date(takenAt(dump)).toLocaleString('en-GB', { dateStyle: 'medium', timeStyle: 'medium' });

export default function CompareScreen({ dump, place }: ScreenProps<'compare'>) {
  const others = dumps.open.value
    .filter((other) => other !== dump && other.summary.value && other.state.value !== 'failed')
    .sort((a, b) => takenAt(a) - takenAt(b));
  if (others.length === 0) {
    const open = (
      <Button icon={FolderOpen} onClick={chooseFiles}>
        Open another dump…
      </Button>
    );
    return (
      <Screen title="Compare">
        <Empty icon={GitCompareArrows} title="Comparing takes two dumps" actions={open}>
          Open an earlier or a later dump of the same program, to see which field grew. Three or more show the
          trend.
        </Empty>
      </Screen>
    );
  }
  return <ChosenSeries dump={dump} others={others} place={place} />;
}

/** Unless the person chooses, the baseline is the oldest dump of the same program. Only such dumps show in the trend. */
function ChosenSeries({ dump, others, place }: Omit<ComparedProps, 'series'> & { dump: OpenDump }) {
  const kin = useWork(
    async (task) => {
      const [own, ...theirs] = await Promise.all(
        [dump, ...others].map((one) => one.ask('liveClasses', {}, task)),
      );
      return others.filter((_, at) => isOneProgram(own, theirs[at]));
    },
    [revisionsOf([dump, ...others])],
  );
  return (
    <Answered answer={kin}>
      {(found) => {
        const related = others.filter((other) => found.includes(other));
        const chosen = others.find((other) => place.baseline && dumps.find(place.baseline).includes(other));
        const baseline = chosen ?? related.at(0) ?? others[0];
        const between = related.filter(
          (other) =>
            other !== baseline && takenAt(other) >= takenAt(baseline) && takenAt(other) <= takenAt(dump),
        );
        return <Compared series={[baseline, ...between, dump]} others={others} place={place} />;
      }}
    </Answered>
  );
}

interface ComparedProps {
  /** From the baseline to this dump. */
  series: OpenDump[];
  others: OpenDump[];
  place: PlaceOf<'compare'>;
}

function Compared({ series, others, place }: ComparedProps) {
  const [baseline, dump] = [series[0], series.at(-1)!];
  const [width, setWidth] = useState<Width>('change');
  const { by = 'owner' } = place;
  const answer = useWork(
    async (task) => {
      const asked = series.map((one) =>
        one.ask('growthProfile', {}, one === dump ? task : { signal: task.signal }),
      );
      return compareProfiles(await Promise.all(asked));
    },
    [revisionsOf(series)],
  );
  const toolbar = (
    <>
      <Select
        label="Baseline"
        options={others.map((other) => ({
          value: other.name.value,
          label: `Since ${other.name.value}, ${timeOf(other)}`,
        }))}
        value={baseline.name.value}
        onChange={(name) => go({ ...place, baseline: name }, { replace: true })}
      />
      <Segmented
        label="Growth"
        options={GROUPINGS}
        value={by}
        onChange={(by) => go({ ...place, by }, { replace: true })}
      />
    </>
  );
  const swap = takenAt(baseline) > takenAt(dump) && (
    <PlaceLink place={{ ...place, baseline: dump.name.value }} dump={baseline}>
      Swap them
    </PlaceLink>
  );
  return (
    <Screen title="Compare" toolbar={toolbar} fill>
      <Answered answer={answer} label="Finding each dump’s owners…">
        {(comparison) => (
          <>
            {comparison.warnings.map((warning, at) => (
              <Notice kind="warning" actions={at === 0 && swap}>
                {warning}
              </Notice>
            ))}
            <Finding sentence={comparison.summary} />
            <div class="growth-charts">
              <div class="stack">
                <div class="row">
                  <span class="muted truncate">
                    Each field is above those that it holds. Red grew, and blue shrank.
                  </span>
                  <span class="spacer" />
                  <Segmented label="Width" options={WIDTHS} value={width} onChange={setWidth} />
                </div>
                <GrowthFlame tree={comparison.tree} width={width} here={place} />
              </div>
              {series.length > 2 && comparison.tree.byDump.length === series.length && (
                <Trend comparison={comparison} series={series} />
              )}
            </div>
            <GrowthTable comparison={comparison} by={by} />
          </>
        )}
      </Answered>
    </Screen>
  );
}

function Trend({ comparison: { owners, tree }, series }: { comparison: Comparison; series: OpenDump[] }) {
  const lines = owners
    .toSorted((a, b) => Math.abs(b.bytesDelta) - Math.abs(a.bytesDelta))
    .slice(0, MOST_LINES - 1);
  const isOneDay = new Set(series.map((dump) => new Date(takenAt(dump)).toDateString())).size === 1;
  return (
    <Plot
      kind="line"
      label="Trend"
      series={['In use', ...lines.map(({ field }) => field)].map((name) => ({ name, format: formatBytes }))}
      points={series.map((dump, at) => ({
        label: isOneDay ? new Date(takenAt(dump)).toLocaleTimeString('en-GB') : timeOf(dump),
        x: takenAt(dump),
        title: `${dump.name.value}, ${timeOf(dump)}`,
        values: [tree.byDump[at]!.bytes, ...lines.map(({ bytesByDump }) => bytesByDump[at])],
      }))}
    />
  );
}
