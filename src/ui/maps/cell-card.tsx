import type { MapCell } from '../../analyses/dominators/map';
import { formatBytes, formatPercent, plural } from '../../heap/wording';
import { Preview } from '../widgets/links';
import { useAnswer } from '../widgets/use-answer';
import { cellName } from './cell-names';

/** Enough of a string to recognise it by. */
const MOST_LETTERS = 120;

export function CellCard({ cell, heapBytes, isRoot }: { cell: MapCell; heapBytes: number; isRoot: boolean }) {
  const { address, strength = 'strong', retainedObjects } = cell;
  const answer = useAnswer('objects', address ? { addresses: [address] } : undefined);
  const obj = answer.value?.find((found) => found?.address === address);
  const lists = cell.kind === 'rest' || cell.kind === 'others' || (isRoot && cell.kind === 'crowd');
  const hint = lists ? 'Click to list them.' : isRoot && cell.kind !== 'heap' && 'Click to go out.';
  return (
    <div class="cell-card">
      <strong>{cellName(cell)}</strong>
      {cell.className && (
        <div class="muted">
          {cell.classObjectOf ?? cell.className} <span class="mono">{address}</span>
        </div>
      )}
      {obj && (
        <div>
          <Preview
            obj={{
              ...obj,
              text: obj.text?.slice(0, MOST_LETTERS),
              textLength: obj.textLength ?? obj.text?.length,
            }}
          />
        </div>
      )}
      <div>
        <b>{formatBytes(cell.bytes)}</b>, {formatPercent(cell.bytes / heapBytes)} of the heap
        {!!retainedObjects && `, in itself and ${plural(retainedObjects, 'other object')}`}
        {(cell.kind === 'garbage' || cell.kind === 'heap') && `, in ${plural(cell.objects, 'object')}`}
      </div>
      {strength === 'unreachable' && <div class="muted">Unreachable: the next collection frees it.</div>}
      {strength !== 'unreachable' && strength !== 'strong' && (
        <div class="muted">Held only by a {strength} reference.</div>
      )}
      {hint && <div class="muted">{hint}</div>}
    </div>
  );
}
