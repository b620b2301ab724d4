import type { HierarchyNode } from 'd3-hierarchy';
import type { ComponentChildren } from 'preact';
import { useId, useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Place } from '../../../investigation/place';
import { dark } from '../../theme/theme';
import { PlaceLink } from '../../widgets/links';
import type { Box, Chart, ChartNode, Look, Scene } from './chart';
import { cssVariable, freshContext, useSurfaceSize } from './use-surface';
import './chart-canvas.css';

interface ChartCanvasProps<Node> {
  label: string;
  chart: Chart;
  root: Node;
  /** Memoise it: another value draws the chart again. */
  look: Look<Node>;
  placeOf(node: Node): Place;
  /** The card beside the pointer. */
  describe(node: Node): ComponentChildren;
  /** Backspace. */
  onUp?(): void;
}

/** Where the pointer is, or which node the keyboard is on, by its place under each ancestor. Both outlive a layout. */
type Aim = { x: number; y: number } | { steps: number[] };

const CARD_OFFSET = 14;
const ZOOM_MS = 160;

/**
 * Draws a tree once, and the pointed node's outline on a second canvas, so that pointing costs next to nothing.
 * One real link covers both, and always leads to the pointed node.
 */
export function ChartCanvas<Node extends ChartNode<Node>>(props: ChartCanvasProps<Node>) {
  const { chart, root, look } = props;
  const frame = useRef<HTMLDivElement>(null);
  const picture = useRef<HTMLCanvasElement>(null);
  const overlay = useRef<HTMLCanvasElement>(null);
  const card = useRef<HTMLDivElement>(null);
  const entered = useRef<Box>(undefined);
  const helpId = useId();
  const size = useSurfaceSize(frame);
  const [scene, setScene] = useState<Scene<Node>>();
  const [aim, setAim] = useState<Aim>();
  const pointed = scene && aim && ('steps' in aim ? follow(scene, aim.steps) : scene.at(aim.x, aim.y));

  useLayoutEffect(() => {
    if (size.width === 0 || size.height === 0) return;
    const ink = { background: cssVariable('--bg'), text: cssVariable('--text'), font: cssVariable('--sans') };
    const laidOut = chart(root, { ...size, context: freshContext(picture.current!, size), look, ink });
    laidOut.paint();
    setScene(laidOut);
  }, [chart, root, look, size, dark.value]);

  // The new picture grows out of the block that was entered, which shows where it came from.
  useLayoutEffect(() => {
    const box = entered.current;
    entered.current = undefined;
    if (!box || matchMedia('(prefers-reduced-motion: reduce)').matches) return;
    const from = `translate(${box.x}px, ${box.y}px) scale(${box.width / size.width}, ${box.height / size.height})`;
    picture.current!.animate({ transform: [from, 'none'] }, { duration: ZOOM_MS, easing: 'ease-out' });
  }, [root]);

  useLayoutEffect(() => {
    // While nothing aims at the chart, a resize need not make and blend a second picture.
    const context = freshContext(overlay.current!, aim ? size : { ...size, width: 0, height: 0 });
    if (!pointed) return;
    const outline = scene.outlineOf(pointed);
    context.strokeStyle = context.fillStyle = cssVariable('--text');
    context.lineWidth = 1.5;
    context.stroke(outline);
    context.globalAlpha = 0.06;
    context.fill(outline);
    context.globalAlpha = 1;
  }, [pointed, size, !aim]);

  useLayoutEffect(() => {
    if (!pointed || !card.current) return;
    const box = scene.boxOf(pointed);
    const { x, y } = 'steps' in aim ? { x: box.x, y: box.y + Math.min(box.height, 20) } : aim;
    const beside = (at: number, length: number, room: number) =>
      Math.max(0, at + CARD_OFFSET + length <= room ? at + CARD_OFFSET : at - CARD_OFFSET - length);
    const { offsetWidth, offsetHeight, style } = card.current;
    style.translate = `${beside(x, offsetWidth, size.width)}px ${beside(y, offsetHeight, size.height)}px`;
  });

  function point(event: PointerEvent) {
    const { left, top } = frame.current!.getBoundingClientRect();
    setAim({ x: Math.round(event.clientX - left), y: Math.round(event.clientY - top) });
  }

  function onKeyDown(event: KeyboardEvent) {
    if (!scene || event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key === 'Backspace') props.onUp?.();
    else if (event.key === 'Escape' && aim) setAim(undefined);
    else if (event.key.startsWith('Arrow')) {
      const next = pointed ? neighbourOf(scene, pointed, event.key) : follow(scene, []);
      if (next) setAim({ steps: stepsTo(next) });
    } else {
      // The next picture starts from its largest block.
      if (event.key === 'Enter') setTimeout(() => setAim({ steps: [] }));
      return;
    }
    event.preventDefault();
  }

  return (
    <div
      ref={frame}
      class="chart"
      role="application"
      aria-label={props.label}
      aria-describedby={helpId}
      data-blocks={scene?.visible.length}
      onPointerMove={point}
      onPointerDown={point}
      onPointerLeave={(event) => event.pointerType !== 'touch' && setAim(undefined)}
      onFocusIn={(event) => (event.target as Element).matches(':focus-visible') && setAim({ steps: [] })}
      onFocusOut={() => aim && 'steps' in aim && setAim(undefined)}
      onKeyDown={onKeyDown}
      onClick={(event) =>
        (entered.current =
          pointed?.depth && !event.ctrlKey && !event.metaKey ? scene?.boxOf(pointed) : undefined)
      }
    >
      <canvas ref={picture} aria-hidden />
      <canvas ref={overlay} aria-hidden />
      <PlaceLink
        class={pointed ? 'chart-link pointing' : 'chart-link'}
        place={props.placeOf(pointed?.data ?? root)}
      >
        <span class="visually-hidden">{look.names(pointed?.data ?? root)[0]}</span>
      </PlaceLink>
      <div aria-live={aim && 'steps' in aim ? 'polite' : 'off'} aria-atomic>
        {pointed && (
          <div ref={card} class="chart-card" role="tooltip">
            {props.describe(pointed.data)}
          </div>
        )}
      </div>
      <span id={helpId} hidden>
        Left and right arrows move among siblings, down and up between levels. Enter goes in, and Backspace
        goes out.
      </span>
    </div>
  );
}

function stepsTo<Node>(node: HierarchyNode<Node>): number[] {
  return node.parent ? [...stepsTo(node.parent), node.parent.children!.indexOf(node)] : [];
}

/** The deepest visible node on the way. The root is never it, unless it is alone: going in there leads nowhere new. */
function follow<Node>({ visible }: Scene<Node>, steps: number[]): HierarchyNode<Node> | undefined {
  let found = visible.find(({ depth }) => depth === 1) ?? visible.at(0);
  let node = found?.ancestors().at(-1);
  for (const step of steps) {
    node = node?.children?.[step];
    if (node && visible.includes(node)) found = node;
  }
  return found;
}

function neighbourOf<Node>({ visible }: Scene<Node>, node: HierarchyNode<Node>, key: string) {
  if (key === 'ArrowDown') return visible.find(({ parent }) => parent === node);
  if (key === 'ArrowUp') return node.depth > 1 ? node.parent : undefined;
  const siblings = visible.filter(({ parent }) => parent === node.parent);
  return siblings[siblings.indexOf(node) + (key === 'ArrowRight' ? 1 : -1)];
}
