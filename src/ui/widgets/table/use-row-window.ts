import { elementScroll, observeElementOffset, observeElementRect, Virtualizer } from '@tanstack/virtual-core';
import type { RefObject } from 'preact';
import { useLayoutEffect, useReducer, useRef, useState } from 'preact/hooks';
import { MOST_SLOTS, rowOfSlot, slotOfRow } from './row-slots';

export const ROW_HEIGHT = 26;

export interface RowWindow {
  /** The rows to draw, and their distance from the top of the body. */
  items: { index: number; top: number }[];
  width: number;
  height: number;
  /** Whole rows that fit under the header. */
  pageRows: number;
  /** How far the whole list is scrolled, in pixels. */
  top: () => number;
  scrollTo: (top: number) => void;
  reveal: (row: number) => void;
}

/** Which of `total` rows are in view in a scroller that starts with a sticky header one row high. */
export function useRowWindow(scroller: RefObject<HTMLElement | null>, total: number): RowWindow {
  const [, redraw] = useReducer<number, void>((count) => count + 1, 0);
  // `shift` is the row in slot 0.
  const slide = useRef({ shift: 0, scrollTop: 0 }).current;
  const slots = Math.min(total, MOST_SLOTS);
  slide.shift = Math.min(slide.shift, total - slots);

  const options = {
    count: slots,
    overscan: 8,
    estimateSize: () => ROW_HEIGHT,
    getScrollElement: () => scroller.current,
    observeElementRect,
    observeElementOffset,
    scrollToFn: elementScroll,
    onChange: () => redraw(),
  };
  const [virtualizer] = useState(() => new Virtualizer<HTMLElement, HTMLElement>(options));
  virtualizer.setOptions(options);
  useLayoutEffect(() => virtualizer._didMount(), [virtualizer]);
  useLayoutEffect(() => virtualizer._willUpdate());

  /** Puts a place in the whole list, in pixels, at the top of the view. */
  function scrollTo(element: HTMLElement, pixels: number) {
    const row = Math.floor(pixels / ROW_HEIGHT);
    slide.shift = row - slotOfRow(row, total);
    element.scrollTop = pixels - slide.shift * ROW_HEIGHT;
    // The scroll event comes a frame later, too late for a draw with the new shift.
    virtualizer.scrollOffset = slide.scrollTop = element.scrollTop;
    redraw();
  }

  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element || total === slots) return;
    const listening = new AbortController();
    const onScroll = () => {
      // The wheel moves by rows. Only the thumb moves this far at once, and it means a share of the whole list.
      const slot = Math.floor(element.scrollTop / ROW_HEIGHT);
      const dragged = Math.abs(element.scrollTop - slide.scrollTop) > 1.5 * element.clientHeight;
      const atEnd = slot === 0 || element.scrollTop + element.clientHeight >= element.scrollHeight - 1;
      if (dragged || atEnd) slide.shift = rowOfSlot(slot, total) - slot;
      slide.scrollTop = element.scrollTop;
      redraw();
    };
    const onScrollEnd = () => scrollTo(element, element.scrollTop + slide.shift * ROW_HEIGHT);
    element.addEventListener('scroll', onScroll, { signal: listening.signal, passive: true });
    element.addEventListener('scrollend', onScrollEnd, { signal: listening.signal });
    return () => listening.abort();
  }, [total]);

  return {
    items: virtualizer
      .getVirtualItems()
      .map(({ index, start }) => ({ index: index + slide.shift, top: start })),
    width: virtualizer.scrollRect?.width ?? Infinity,
    height: slots * ROW_HEIGHT,
    pageRows: Math.max(1, Math.floor((virtualizer.scrollRect?.height ?? 0) / ROW_HEIGHT) - 1),
    top: () => (scroller.current?.scrollTop ?? 0) + slide.shift * ROW_HEIGHT,
    scrollTo: (top) => scroller.current && scrollTo(scroller.current, top),
    reveal(row) {
      const element = scroller.current;
      if (!element) return;
      const top = element.scrollTop + slide.shift * ROW_HEIGHT;
      const lowestTop = (row + 2) * ROW_HEIGHT - element.clientHeight;
      scrollTo(element, Math.max(0, Math.min(row * ROW_HEIGHT, Math.max(top, lowestTop))));
    },
  };
}
