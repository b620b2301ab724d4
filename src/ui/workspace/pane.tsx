import type { Signal } from '@preact/signals';
import type { LucideIcon } from 'lucide-preact';
import type { ComponentChildren } from 'preact';
import { useRef } from 'preact/hooks';
import { IconButton } from '../widgets/buttons';
import { FaultBoundary } from '../widgets/fault-boundary';
import type { PaneLayout } from './layout';

const SMALLEST = 110;
const LARGEST = 1600;
const KEY_STEP = 24;

/** For the side of the window that a pane is on: the way that its edge moves to make it larger. */
const SIDES = {
  left: { axis: 'clientX', extent: 'offsetWidth', sign: 1, grow: 'ArrowRight', shrink: 'ArrowLeft' },
  right: { axis: 'clientX', extent: 'offsetWidth', sign: -1, grow: 'ArrowLeft', shrink: 'ArrowRight' },
  bottom: { axis: 'clientY', extent: 'offsetHeight', sign: -1, grow: 'ArrowUp', shrink: 'ArrowDown' },
} as const;

interface PaneProps {
  layout: PaneLayout;
  side: keyof typeof SIDES;
  label: string;
  icon: LucideIcon;
  /** Beside the label, folded or not. */
  head?: ComponentChildren;
  /** With none, only its head shows. */
  children?: ComponentChildren;
}

/** A pane whose edge drags, and which folds down to its label. Folded, it asks the dump nothing. */
export function Pane({ layout: { size, folded }, side, label, icon, head, children }: PaneProps) {
  const open = !folded.value && Boolean(children);
  return (
    <section
      class={`pane ${side} ${open ? '' : 'folded'}`}
      style={{ flexBasis: open ? `${size.value}px` : undefined }}
      aria-label={label}
    >
      <div class="pane-head">
        <h2 onClick={() => (folded.value = open)}>{label}</h2>
        <div class="row">{head}</div>
        <IconButton
          icon={icon}
          label={`${open ? 'Fold' : 'Unfold'} the pane: ${label}`}
          aria-expanded={open}
          disabled={!children}
          onClick={() => (folded.value = open)}
        />
      </div>
      {open && (
        <>
          <div class="pane-body" tabIndex={0}>
            <FaultBoundary>{children}</FaultBoundary>
          </div>
          <Edge side={side} label={label} size={size} />
        </>
      )}
    </section>
  );
}

function Edge({ side, label, size }: { side: keyof typeof SIDES; label: string; size: Signal<number> }) {
  const { axis, extent, sign, grow, shrink } = SIDES[side];
  const edge = useRef<HTMLDivElement>(null);
  const grabbed = useRef({ at: 0, size: 0 });
  // A small window squeezes a pane, so moves start from the size that it really has.
  const actualSize = () => edge.current!.parentElement![extent];
  const resize = (to: number) => (size.value = Math.round(Math.max(SMALLEST, Math.min(LARGEST, to))));
  return (
    <div
      ref={edge}
      class="pane-edge"
      role="separator"
      tabIndex={0}
      aria-label={`Resize the pane: ${label}`}
      aria-orientation={side === 'bottom' ? 'horizontal' : 'vertical'}
      aria-valuemin={SMALLEST}
      aria-valuemax={LARGEST}
      aria-valuenow={size.value}
      onPointerDown={(event) => {
        event.preventDefault();
        event.currentTarget.setPointerCapture(event.pointerId);
        grabbed.current = { at: event[axis], size: actualSize() };
      }}
      onPointerMove={(event) => {
        if (!event.currentTarget.hasPointerCapture(event.pointerId)) return;
        resize(grabbed.current.size + sign * (event[axis] - grabbed.current.at));
      }}
      onKeyDown={(event) => {
        if (event.key !== grow && event.key !== shrink) return;
        event.preventDefault();
        resize(actualSize() + (event.key === grow ? KEY_STEP : -KEY_STEP));
      }}
    />
  );
}
