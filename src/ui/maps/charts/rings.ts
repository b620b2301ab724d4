import { partition, type HierarchyNode, type HierarchyRectangularNode } from 'd3-hierarchy';
import { tint, weigh, type ChartNode, type Scene, type Surface } from './chart';
import { Pen } from './text';

const TURN = 2 * Math.PI;
const THINNEST_RING = 32;
const LINE = 14;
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

  /** The origin is at the centre. */
  function label(arc: Arc) {
    const { angle, distance } = middleOf(arc);
    const length = (arc.x1 - arc.x0) * (distance - LINE / 2);
    if (arc.depth > 0 && length < LINE) return;
    const [names, detail] = [look.names(arc.data), look.detail(arc.data)];
    if (arc.depth === 0) {
      const room = 2 * HUB * ring - 10;
      pen.write(pen.fit(names, room, true), 0, -LINE / 2, { bold: true, centred: true });
      pen.writeDetail(detail, 0, LINE / 2, room, true);
    } else if (length > ring) {
      const name = pen.fit(names, length - 8);
      const twoLines = name !== '' && ring >= 2 * LINE + 3 && pen.widthOf(detail) <= length - 8;
      const rise = twoLines ? (Math.sin(angle) > 0 ? -LINE : LINE) / 2 : 0;
      pen.writeCurved(name, angle, distance + rise);
      if (twoLines) pen.writeCurved(detail, angle, distance - rise, { faint: true });
    } else {
      const upright = context.getTransform();
      const flipped = Math.cos(angle) < 0;
      context.rotate(flipped ? angle + Math.PI : angle);
      pen.write(pen.fit(names, ring - 8), flipped ? -distance : distance, 0, { centred: true });
      context.setTransform(upright);
    }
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
      context.translate(centreX, centreY);
      visible.forEach(label);
    },
  };
}
