import { ChartPie, Flame, LayoutDashboard, ListTree } from 'lucide-preact';
import type { MapCell } from '../../analyses/dominators/map';
import { FULL_MAP_CELLS, type NodeKey } from '../../analyses/dominators/node';
import { ANDROID_HEAPS } from '../../index/model';
import type { MapView, Place } from '../../investigation/place';
import type { OpenDump } from '../../tools/dumps/open-dump';
import { go } from '../navigation/navigation';
import { preference } from '../preference';
import { Segmented } from '../widgets/buttons';
import { Select } from '../widgets/inputs';
import { useAnswer } from '../widgets/use-answer';
import { Breadcrumb } from './breadcrumb';
import { layOutFlame } from './charts/flame';
import { layOutRings } from './charts/rings';
import { layOutTreemap } from './charts/treemap';
import type { ColourBy } from './colouring';
import { MapPicture } from './map-picture';
import { keyOfPlace, placeOfCell, placeOfKey, type MapPlace } from './map-places';
import { TreeTable } from './tree-table';
import { mapVerdictsOf } from './verdicts';
import './maps.css';

const VIEWS = [
  { value: 'treemap', label: 'Treemap', icon: LayoutDashboard, chart: layOutTreemap },
  { value: 'rings', label: 'Rings', icon: ChartPie, chart: layOutRings },
  { value: 'flame', label: 'Flame', icon: Flame, chart: layOutFlame },
  { value: 'table', label: 'Table', icon: ListTree, chart: undefined },
] as const;

const lastView = preference<MapView>('map-view', 'treemap');
const lastColourBy = preference<ColourBy>('map-colours', 'package');

interface DominatorMapProps {
  dump: OpenDump;
  /** On the map screen. */
  place?: MapPlace;
  /** In an object's own screen, where going into an object leads to that one's. */
  object?: string;
}

/** The dominator tree, filling its parent. */
export function DominatorMap({ dump, object, place = { kind: 'map', address: object } }: DominatorMapProps) {
  const node = keyOfPlace(place);
  const view = VIEWS.find(({ value }) => value === (place.view ?? lastView.value)) ?? VIEWS[0];
  const from = { ...place, view: view.value };
  const path = useAnswer('dominatorPath', { node }).value;
  const heaps = Object.keys(
    useAnswer('overview', dump.summary.value?.android ? {} : undefined).value?.byAndroidHeap ?? {},
  );
  const heap = ANDROID_HEAPS.find((name) => name === place.heap);
  const colourings: ColourBy[] =
    mapVerdictsOf(dump).value.size > 0 ? ['package', 'strength', 'verdict'] : ['package', 'strength'];
  const colourBy = colourings.find((name) => name === lastColourBy.value) ?? 'package';

  const within = (target: Place): Place =>
    object && target.kind === 'map' && target.address && !target.group && target.view === view.value
      ? { kind: 'object', address: target.address }
      : target;
  const placeOf = (key: NodeKey) => within(placeOfKey(key, from));

  /** The block that is the whole picture has no further in: a crowd lists its members, and an object leads out. */
  function placeOfBlock(cell: MapCell): Place {
    if (cell.key !== node || cell.kind === 'rest' || cell.kind === 'others')
      return within(placeOfCell(cell, from));
    return cell.kind === 'crowd' ? { ...from, view: 'table' } : placeOf(path?.parent ?? node);
  }

  function chooseView(value: MapView) {
    lastView.value = value;
    if (!object) go({ ...place, view: value }, { replace: true });
  }

  return (
    <div class="map">
      <div class="map-bar">
        <Breadcrumb crumbs={path?.crumbs ?? []} placeOf={placeOf} />
        <div class="map-controls">
          {heaps.length > 1 && (
            <Select
              label="Android heap"
              options={[
                { value: '', label: 'All heaps' },
                ...heaps.map((value) => ({ value, label: `${value} heap` })),
              ]}
              value={heap ?? ''}
              onChange={(value) => go({ ...from, heap: value || undefined }, { replace: !object })}
            />
          )}
          {view.chart && (
            <Select
              label="Colour by"
              options={colourings.map((value) => ({ value, label: `By ${value}` }))}
              value={colourBy}
              onChange={(value) => (lastColourBy.value = value)}
            />
          )}
          <Segmented<MapView> label="View" options={VIEWS} value={view.value} onChange={chooseView} />
        </div>
      </div>
      {view.chart ? (
        <MapPicture
          label={`${view.label} of the dominator tree`}
          chart={view.chart}
          args={{ node, heap, mostCells: FULL_MAP_CELLS }}
          exploreAfterMs={0}
          colourBy={colourBy}
          dominators={path?.crumbs.slice(0, -1).map(({ key }) => key)}
          placeOf={placeOfBlock}
          onUp={() => path?.parent && go(placeOf(path.parent))}
        />
      ) : (
        <TreeTable key={`${node} ${heap} ${dump.revision.value}`} node={node} heap={heap} placeOf={placeOf} />
      )}
    </div>
  );
}
