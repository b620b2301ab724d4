import { partition, type HierarchyNode, type HierarchyRectangularNode } from 'd3-hierarchy';
import { tint, weigh, type ChartNode, type Scene, type Surface } from './chart';
import { Pen } from './text';

const TURN = 2 * Math.PI;
const THINNEST_RING = 34;
/** The disc in the middle, in rings. */
const HUB = 1.4;
/** Angles start at twelve o'clock. */
const NORTH = -Math.PI / 2;

export function layOutRings<Node extends ChartNode<Node>>(root: Node, surface: Surface<Node>): Scene<Node> {
  type Arc = HierarchyRectangularNode<Node>;
  const { context, width, height, look, ink } = surface;
  const pen = new Pen(context, ink);
  const [centreX, centreY] = [width / 2, height / 2];
  const radius = Math.max(1, Math.min(centreX, centreY) - 4);
  const arcs = partition<Node>().size([TURN, 1])(weigh(root)).descendants();
  // A sliver that goes deep should not make every ring thin.
  const deepest = arcs.findLast(({ x0, x1 }) => x1 - x0 > TURN / 100)?.depth ?? 0;
  const rings = Math.min(deepest, Math.max(2, Math.floor(radius / THINNEST_RING - HUB)));
  const ring = radius / (rings + HUB);
  const innerOf = ({ depth }: Arc) => (depth === 0 ? 0 : (HUB + depth - 1) * ring);
  const outerOf = ({ depth }: Arc) => (HUB + depth) * ring;
  const visible = arcs.filter((arc) => arc.depth <= rings && (arc.x1 - arc.x0) * outerOf(arc) >= 2.5);

  function outlineOf(node: HierarchyNode<Node>): Path2D {
    const arc = node as Arc;
    const path = new Path2D();
    path.arc(centreX, centreY, outerOf(arc), NORTH + arc.x0, NORTH + arc.x1);
    if (arc.depth > 0) path.arc(centreX, centreY, innerOf(arc), NORTH + arc.x1, NORTH + arc.x0, true);
    path.closePath();
    return path;
  }

  function middleOf(arc: Arc) {
    const angle = NORTH + (arc.x0 + arc.x1) / 2;
    const distance = arc.depth === 0 ? 0 : innerOf(arc) + ring / 2;
    return {
      angle,
      distance,
      x: centreX + distance * Math.cos(angle),
      y: centreY + distance * Math.sin(angle),
    };
  }

  function label(arc: Arc) {
    const { angle, distance, x, y } = middleOf(arc);
    const length = (arc.x1 - arc.x0) * distance;
    if (arc.depth > 0 && length < 14) return;
    // Straight text along a ring is limited by the chord that stays inside it.
    const chord = 2 * Math.sqrt(outerOf(arc) ** 2 - (distance + 10) ** 2);
    const alongRing = length > ring;
    const room = arc.depth === 0 ? 2 * HUB * ring - 14 : alongRing ? Math.min(length, chord) - 10 : ring - 8;
    let rotation = arc.depth === 0 ? 0 : angle + (alongRing ? Math.PI / 2 : 0);
    if (Math.cos(rotation) < -0.01) rotation += Math.PI;
    const twoLines = arc.depth === 0 || (alongRing ? ring : length) >= 40;
    context.save();
    context.translate(x, y);
    context.rotate(rotation);
    const used = pen.write(look.name(arc.data), 0, twoLines ? -7 : 0, room, {
      centred: true,
      bold: arc.depth === 0,
    });
    if (used > 0 && twoLines) pen.writeWhole(look.detail(arc.data), 0, 8, room, true);
    context.restore();
  }

  return {
    visible,
    outlineOf,
    boxOf(node) {
      const { x, y } = middleOf(node as Arc);
      return { x: x - ring / 2, y: y - ring / 2, width: ring, height: ring };
    },
    at(x, y) {
      const distance = Math.hypot(x - centreX, y - centreY);
      const angle = (Math.atan2(y - centreY, x - centreX) - NORTH + TURN) % TURN;
      return visible.find(
        (arc) => distance >= innerOf(arc) && distance < outerOf(arc) && angle >= arc.x0 && angle < arc.x1,
      );
    },
    paint() {
      context.strokeStyle = ink.background;
      for (const arc of visible) {
        const outline = outlineOf(arc);
        context.fillStyle = tint(look.color(arc.data), arc.depth === 0 ? 16 : 52, ink);
        context.fill(outline);
        context.stroke(outline);
      }
      visible.forEach(label);
    },
  };
}
