import { signal, type Signal } from '@preact/signals';

/** Raise this when a stored value changes its meaning, and read the older key to carry it over. */
const VERSION = 1;

/**
 * A small choice about the window, such as a pane's width, that outlives the page. With `allTabs`, a change
 * in one tab applies at once in the others, as a withdrawn permission must.
 */
export function preference<Value>(name: string, initial: Value, { allTabs = false } = {}): Signal<Value> {
  const key = `holdfast.window.v${VERSION}.${name}`;
  const value = signal(initial);
  // Storage can be blocked or full. The choice then lasts as long as the page.
  try {
    const stored: unknown = JSON.parse(localStorage.getItem(key) ?? 'null');
    if (stored !== null && typeof stored === typeof initial) value.value = stored as Value;
  } catch {
    return value;
  }
  let saved = value.peek();
  value.subscribe((next) => {
    try {
      if (next !== saved) localStorage.setItem(key, JSON.stringify((saved = next)));
    } catch (error) {
      console.warn(error);
    }
  });
  if (allTabs) {
    window.addEventListener('storage', (event) => {
      if (event.key === key) value.value = saved = (JSON.parse(event.newValue ?? 'null') as Value) ?? initial;
    });
  }
  return value;
}
