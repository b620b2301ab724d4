import { layOutTreemap } from './charts/treemap';
import { MapPicture } from './map-picture';
import { placeOfCell } from './map-places';
import './maps.css';

/** Few enough to cost a fresh open next to nothing. */
const ARGS = { mostCells: 250 };

/** The whole heap as a treemap that fills its parent, and leads into the map screen. */
export function CompactMap({ onDrawn }: { onDrawn?(): void }) {
  return (
    <MapPicture
      label="Treemap of the whole heap"
      chart={layOutTreemap}
      args={ARGS}
      exploreAfterMs={600}
      colourBy="package"
      placeOf={(cell) => placeOfCell(cell, { kind: 'map', view: 'treemap' })}
      onDrawn={onDrawn}
    />
  );
}
