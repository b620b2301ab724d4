import { useState } from 'preact/hooks';
import { formatBytes, plural } from '../../heap/wording';
import type { BitmapRow } from '../../leaks/android/bitmaps';
import { Answered } from '../widgets/answered';
import { Button } from '../widgets/buttons';
import { PlaceLink } from '../widgets/links';
import { Screen } from '../widgets/screen';
import { Badge, Empty, Notice } from '../widgets/states';
import { useAnswer } from '../widgets/use-answer';
import { BitmapPicture } from './bitmap-picture';

const PAGE = 60;
const LONGEST_SIDE = 200;

export default function BitmapsScreen() {
  const [limit, setLimit] = useState(PAGE);
  const answer = useAnswer('bitmaps', { limit });
  const all = answer.value;
  return (
    <Screen
      title="Bitmaps"
      subtitle={
        all &&
        `${plural(all.count, 'bitmap')}, ${formatBytes(all.bytes)} of pixels, ${formatBytes(all.wastedBytes)} in duplicates`
      }
    >
      <Answered
        answer={answer}
        label="Comparing pictures…"
        empty={({ total }) => total === 0 && <Empty title="No bitmaps">Only an Android app has them.</Empty>}
      >
        {({ rows, total, note }) => (
          <div class="stack">
            {note && <Notice>{note}</Notice>}
            <ul class="bitmap-grid plain-list">
              {rows.map((row) => (
                <Tile key={row.bitmaps[0].address} row={row} />
              ))}
            </ul>
            {rows.length < total && (
              <div>
                <Button onClick={() => setLimit(limit + PAGE)}>Show more</Button>
              </div>
            )}
          </div>
        )}
      </Answered>
    </Screen>
  );
}

function Tile({ row: { bitmaps, width, height, bytes, copies, wastedBytes } }: { row: BitmapRow }) {
  return (
    <li>
      <div class="bitmap-frame">
        <BitmapPicture address={bitmaps[0].address} longestSide={LONGEST_SIDE} />
      </div>
      <div>
        {width} × {height} <span class="muted">{formatBytes(bytes)}</span>
      </div>
      {wastedBytes > 0 && (
        <div>
          <Badge kind="warning">
            {copies} copies waste {formatBytes(wastedBytes)}
          </Badge>
        </div>
      )}
      {bitmaps.map(({ address }) => (
        <PlaceLink class="mono" place={{ kind: 'object', address }}>
          {address}
        </PlaceLink>
      ))}
    </li>
  );
}
