import { batch } from '@preact/signals';
import { dumps } from '../../tools/dumps/browser-dumps';
import type { OpenDump } from '../../tools/dumps/open-dump';
import { reattachSample } from '../opening/sample';
import { activeDump, show, showDump, tabs, view } from './navigation';

/** Follows dumps that open and close, whoever did it. A person is never taken away from a dump that is open. */
export function watchDumps(): void {
  let known: readonly OpenDump[] = [];
  dumps.open.subscribe((open) => {
    const added = open.findLast((dump) => !known.includes(dump));
    const shown = activeDump.peek();
    known = open;
    if (added) reattachSample(added);
    batch(() => {
      tabs.value = tabs.peek().filter(({ dump }) => open.includes(dump));
      if (shown && !open.includes(shown)) {
        const other = open.at(-1);
        if (other) showDump(other, { replace: true });
        else show({ kind: 'start' }, { replace: true });
      } else if (added && view.peek().kind === 'start') showDump(added);
    });
  });
}
