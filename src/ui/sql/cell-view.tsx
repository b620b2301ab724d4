import { formatCount } from '../../heap/wording';
import { isObjectCell, type Cell } from '../../sql/model';
import { ObjectLink } from '../widgets/links';

export function CellView({ cell }: { cell: Cell }) {
  if (cell === null) return <span class="muted">null</span>;
  if (isObjectCell(cell)) return <ObjectLink obj={cell} />;
  if (Array.isArray(cell))
    return <>[{cell.map((item, place) => [place > 0 && ', ', <CellView cell={item} />])}]</>;
  if (typeof cell === 'string') return <span title={cell}>{cell}</span>;
  // A year reads better without a separator.
  return (
    <>
      {Number.isInteger(cell) && Math.abs(cell as number) >= 10_000
        ? formatCount(cell as number)
        : String(cell)}
    </>
  );
}
