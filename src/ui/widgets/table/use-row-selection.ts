import { useState } from 'preact/hooks';

export interface Modifiers {
  shiftKey: boolean;
  ctrlKey: boolean;
  metaKey: boolean;
}

/** Far more than an action is meant for, and a bound on what a click with Shift walks. */
const LONGEST_RANGE = 5_000;

/** The row that the keyboard is on, and the chosen ones. Those are kept, since their pages may be dropped. */
export function useRowSelection<Row>(rowAt: (index: number) => Row | undefined) {
  const initial = { active: -1, anchor: 0, chosen: new Map<number, Row | undefined>() };
  const [{ active, anchor, chosen }, setState] = useState(initial);

  function choose(index: number, { shiftKey, ctrlKey, metaKey }: Partial<Modifiers> = {}) {
    const next = new Map(ctrlKey || metaKey ? chosen : []);
    if (shiftKey) {
      const last = Math.min(Math.max(anchor, index), anchor + LONGEST_RANGE);
      for (let row = Math.max(Math.min(anchor, index), anchor - LONGEST_RANGE); row <= last; row++) {
        const known = rowAt(row) ?? chosen.get(row);
        if (known !== undefined) next.set(row, known);
      }
    } else if (!next.delete(index)) next.set(index, rowAt(index));
    setState({ active: index, anchor: shiftKey ? anchor : index, chosen: next });
  }

  return {
    active,
    choose,
    has: (index: number) => chosen.has(index),
    rows: [...chosen].map(([index, row]) => rowAt(index) ?? row).filter((row) => row !== undefined),
    moveTo: (index: number) => setState({ active: index, anchor, chosen }),
    clear: () => setState(initial),
  };
}
