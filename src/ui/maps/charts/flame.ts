import { partition, type HierarchyNode, type HierarchyRectangularNode } from 'd3-hierarchy';
import { contains, rounded, tint, weigh, type Box, type ChartNode, type Scene, type Surface } from './chart';
import { Pen } from './text';

const LEAST_ROW = 19;
const MOST_ROW = 34;

/** Holders above what they hold. Rows that do not fit are reached by going in. */
export function layOutFlame<Node extends ChartNode<Node>>(root: Node, surface: Surface<Node>): Scene<Node> {
  const { context, width, height, look, ink } = surface;
  const pen = new Pen(context, ink);
  const wide = partition<Node>()
    .size([width + 1, 1])(weigh(root))
    .descendants()
    .filter(({ x0, x1 }) => x1 - x0 >= 2);
  const rows = 1 + (wide.at(-1)?.depth ?? 0);
  const row = Math.max(LEAST_ROW, Math.min(MOST_ROW, Math.floor(height / rows)));
  const visible = wide.filter(({ depth }) => depth * row < height);
  const boxOf = (node: HierarchyNode<Node>): Box => {
    const { x0, x1, depth } = node as HierarchyRectangularNode<Node>;
    return { x: Math.round(x0), y: depth * row, width: Math.round(x1) - Math.round(x0) - 1, height: row - 1 };
  };

  return {
    visible,
    boxOf,
    outlineOf: (node) => rounded(boxOf(node), 3),
    at: (x, y) => visible.find((node) => contains(boxOf(node), x, y)),
    paint() {
      for (const node of visible) {
        const box = boxOf(node);
        context.fillStyle = tint(look.color(node.data), 52, ink);
        context.fill(rounded(box, 3));
        if (box.width > 32)
          pen.writeLine(
            look.names(node.data),
            look.detail(node.data),
            box.x + 6,
            box.y + row / 2,
            box.width - 10,
          );
      }
    },
  };
}
