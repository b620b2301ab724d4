import type { RefObject } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import { useKept } from './use-kept';

/** Scrolls an element back to where this step of the history left it, as soon as its content is long enough. */
export function useKeptScroll(scroller: RefObject<HTMLElement | null>): void {
  const kept = useKept<number>('scroll');
  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element) return;
    const listening = new AbortController();
    const { signal } = listening;
    let wanted = kept.value;
    const restore = () => {
      if (wanted === undefined) return;
      element.scrollTop = wanted;
      if (element.scrollTop >= wanted - 1) stop();
    };
    const growth = new MutationObserver(restore);
    const stop = () => {
      wanted = undefined;
      growth.disconnect();
    };
    if (wanted !== undefined) growth.observe(element, { childList: true, subtree: true });
    restore();
    for (const type of ['wheel', 'pointerdown', 'keydown'])
      element.addEventListener(type, stop, { signal, passive: true });
    element.addEventListener('scroll', () => (kept.value = wanted ?? element.scrollTop), { signal });
    return () => {
      stop();
      listening.abort();
    };
  }, [kept]);
}
