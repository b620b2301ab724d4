import { useLayoutEffect, useRef } from 'preact/hooks';
import { useKept, type Kept } from '../../navigation/use-kept';
import type { RowWindow } from './use-row-window';

interface Position {
  total: number;
  top: number;
  active: number;
}

/** Puts a table back where this step of the history left it. `total` is undefined until the step's own rows show. */
export function useKeptPosition(
  name: string,
  total: number | undefined,
  view: RowWindow,
  { active, choose }: { active: number; choose(index: number): void },
): void {
  const kept = useKept<Position>(`${name} position`);
  const restored = useRef<Kept<Position>>(undefined);
  useLayoutEffect(() => {
    if (total === undefined) return;
    const left = restored.current === kept ? undefined : kept.value;
    restored.current = kept;
    // With another count it is another list.
    if (left?.total !== total) return void (kept.value = { total, top: view.top(), active });
    view.scrollTo(left.top);
    if (left.active >= 0) choose(left.active);
  });
}
