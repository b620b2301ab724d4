import { useReducer, useRef } from 'preact/hooks';
import { activeTab } from './navigation';

export interface Kept<Value> {
  value?: Value;
}

/** A box that belongs to the present step of the tab's history, so that Back finds a screen as it was left. */
export function useKept<Value>(name: string): Kept<Value> {
  const own = useRef(new Map<string, object>());
  const kept = activeTab.value?.visit.value.kept ?? own.current;
  if (!kept.has(name)) kept.set(name, {});
  return kept.get(name)!;
}

/** State that is kept in such a box. `initial` is used once for each step. */
export function useKeptState<Value>(
  name: string,
  initial: Value,
): [Value, (next: Value | ((last: Value) => Value)) => void] {
  const kept = useKept<Value>(name);
  const [, redraw] = useReducer<number, void>((count) => count + 1, 0);
  return [
    (kept.value ??= initial),
    (next) => {
      kept.value = next instanceof Function ? next(kept.value!) : next;
      redraw();
    },
  ];
}
