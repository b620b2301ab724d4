import { ChevronLeft, ChevronRight } from 'lucide-preact';
import { useState } from 'preact/hooks';
import { formatCount } from '../../heap/wording';
import { IconButton } from '../widgets/buttons';

export function usePaging(limit: number) {
  const [offset, setOffset] = useState(0);
  return { paging: { offset, limit }, setOffset };
}

/** Steps through a long list, or jumps to any index in it. */
export function Pager({
  total,
  paging: { offset, limit },
  setOffset,
}: ReturnType<typeof usePaging> & { total: number }) {
  // Kept in state, or an answer that arrives meanwhile would put the old index back.
  const [typed, setTyped] = useState<string>();
  if (total <= limit && offset === 0) return null;
  const moveTo = (to: number) => setOffset(Math.max(0, Math.min(total - 1, Math.floor(to) || 0)));
  return (
    <div class="pager row muted">
      <input
        class="input"
        type="number"
        aria-label="First index"
        min={0}
        max={total - 1}
        value={typed ?? offset}
        onInput={(event) => setTyped(event.currentTarget.value)}
        onChange={(event) => {
          moveTo(event.currentTarget.valueAsNumber);
          setTyped(undefined);
        }}
      />
      <span class="truncate spacer">
        to {formatCount(Math.min(total, offset + limit) - 1)} of {formatCount(total)}
      </span>
      <IconButton
        icon={ChevronLeft}
        label="Previous page"
        disabled={offset === 0}
        onClick={() => moveTo(offset - limit)}
      />
      <IconButton
        icon={ChevronRight}
        label="Next page"
        disabled={offset + limit >= total}
        onClick={() => moveTo(offset + limit)}
      />
    </div>
  );
}
