import { useEffect, useMemo, useState } from 'preact/hooks';
import type { DominatorMapArgs, MapCell } from '../../analyses/dominators/map';
import { formatBytes } from '../../heap/wording';
import type { Place } from '../../investigation/place';
import { useMapPictures } from '../leaks/use-map-pictures';
import { dark } from '../theme/theme';
import { Answered } from '../widgets/answered';
import { Empty } from '../widgets/states';
import { useAnswer } from '../widgets/use-answer';
import { useDump } from '../widgets/use-dump';
import { CellCard } from './cell-card';
import { cellNames } from './cell-names';
import type { Chart, Look } from './charts/chart';
import { ChartCanvas } from './charts/chart-canvas';
import { cssVariable } from './charts/use-surface';
import { byPackage, byStrength, byVerdict, NEUTRAL, type ColourBy } from './colouring';
import { mapVerdictsOf } from './verdicts';

interface MapPictureProps {
  label: string;
  chart: Chart;
  args: DominatorMapArgs;
  /** How long to leave the workers to more pressing questions before asking what the crowds hold. */
  exploreAfterMs: number;
  colourBy: ColourBy;
  /** The addresses above the root. */
  dominators?: readonly string[];
  placeOf(cell: MapCell): Place;
  onUp?(): void;
  /** Hears each tree that is drawn, to put the same figures into words. */
  onDrawn?(root: MapCell): void;
}

const huesByPackage = new Map<string, string>();

/** Draws the pruned tree at once, and again when a slower pass has found what its crowds hold. */
export function MapPicture(props: MapPictureProps) {
  const quick = useAnswer('dominatorMap', props.args);
  const [exploring, setExploring] = useState<object>();
  useEffect(() => {
    if (quick.loading || !quick.value?.hasUnexplored) return;
    const timer = setTimeout(() => setExploring(quick.value), props.exploreAfterMs);
    return () => clearTimeout(timer);
  }, [quick.value, quick.loading]);
  const explores = !quick.loading && exploring !== undefined && exploring === quick.value;
  const explored = useAnswer('dominatorMap', explores ? { ...props.args, exploreCrowds: true } : undefined);
  const detailed = explored.loading ? undefined : explored.value;
  const busy = quick.loading || (quick.value?.hasUnexplored && !detailed && !explored.error);
  return (
    <div class="map-picture" aria-busy={!!busy}>
      <Answered
        answer={quick}
        label="Measuring…"
        empty={({ root }) =>
          root.bytes === 0 && (
            <Empty>
              Nothing here takes up any memory{props.args.heap && ` in the ${props.args.heap} heap`}.
            </Empty>
          )
        }
      >
        {(map) => <Drawing {...props} {...(detailed ?? map)} />}
      </Answered>
    </div>
  );
}

function Drawing({
  root,
  heapBytes,
  colourBy,
  dominators = [],
  ...props
}: MapPictureProps & { root: MapCell; heapBytes: number }) {
  useEffect(() => props.onDrawn?.(root), [root]);
  const verdicts = mapVerdictsOf(useDump()).value;
  const colouring = useMemo(() => {
    if (colourBy === 'verdict') return byVerdict(root, verdicts, dominators);
    return colourBy === 'strength' ? byStrength(root) : byPackage(root, huesByPackage);
  }, [root, colourBy, verdicts, colourBy === 'verdict' && dominators.join()]);
  const picture = useMapPictures(root);
  const look = useMemo((): Look<MapCell> => {
    const colors = new Map(colouring.legend.map((entry) => [entry, cssVariable(entry.hue)]));
    const neutral = cssVariable(NEUTRAL);
    return {
      names: cellNames,
      picture,
      detail: ({ bytes }) => formatBytes(bytes),
      color: (cell) => colors.get(colouring.entryOf(cell)!) ?? neutral,
    };
  }, [colouring, picture, dark.value]);
  return (
    <>
      <ChartCanvas
        label={props.label}
        chart={props.chart}
        root={root}
        look={look}
        placeOf={props.placeOf}
        onUp={props.onUp}
        describe={(cell) => <CellCard cell={cell} heapBytes={heapBytes} isRoot={cell === root} />}
      />
      <ul class="map-legend" aria-label={`Colours by ${colourBy}`}>
        {colouring.legend.map(({ label, hue }) => (
          <li key={label} style={{ '--hue': `var(${hue})` }}>
            {label}
          </li>
        ))}
      </ul>
    </>
  );
}
