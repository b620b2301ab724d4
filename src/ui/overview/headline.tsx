import { useState } from 'preact/hooks';
import type { MapCell } from '../../analyses/dominator-map';
import { CompactMap } from '../maps/compact-map';
import { formatBytes, formatCount, formatPercent } from '../widgets/format';
import { ClassLink, nameOf, PlaceLink } from '../widgets/links';
import { mainHolderIn } from './main-holder';
import type { OverviewSectionProps } from './overview-screen';

/** Below this share, naming the largest holder would point a finger at nothing. */
const NOTABLE = 0.1;

/** Says in a sentence what the picture under it shows, at the cost of no question of its own. */
export function Headline({ overview }: OverviewSectionProps) {
  const [heap, setHeap] = useState<MapCell>();
  return (
    <>
      <div class="headline">{heap && <Sentence heap={heap} inUse={overview.reachable.bytes} />}</div>
      <div class="overview-picture">
        <CompactMap onDrawn={setHeap} />
      </div>
    </>
  );
}

function Sentence({ heap, inUse }: { heap: MapCell; inUse: number }) {
  const found = mainHolderIn(heap);
  if (!found) return <p class="headline-main">No one thing holds much of the {formatBytes(inUse)} in use.</p>;
  const { holder, field, contents } = found;
  const share = holder.bytes / inUse;
  return (
    <>
      <p class="headline-main">
        {share < NOTABLE && 'Nothing stands out. At most, '}
        <Named cell={holder} /> {holder.objects > 1 ? 'hold' : 'holds'}{' '}
        <strong>{formatBytes(holder.bytes)}</strong>, {formatPercent(share)} of the {formatBytes(inUse)} in
        use.
      </p>
      {!contents && holder.objects > 1 && <p class="muted">No single object keeps them all alive.</p>}
      {contents && (
        <p class="muted">
          {contents.bytes > 0.9 * holder.bytes ? 'Nearly all' : formatBytes(contents.bytes)} of that is in{' '}
          {contents.address && !contents.classObjectOf && 'one '}
          <Named cell={contents} />
          {field && (
            <>
              , kept through its field <code>{field}</code>
            </>
          )}
          .
        </p>
      )}
    </>
  );
}

function Named({ cell }: { cell: MapCell }) {
  const { address, className = '', objects } = cell;
  if (address)
    return (
      <PlaceLink place={{ kind: 'object', address }}>{nameOf({ ...cell, address, className })}</PlaceLink>
    );
  return (
    <>
      {formatCount(objects)} <ClassLink name={className} /> {objects === 1 ? 'object' : 'objects'}
    </>
  );
}
