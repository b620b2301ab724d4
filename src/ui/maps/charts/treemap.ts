import { treemap, treemapSquarify, type HierarchyNode, type HierarchyRectangularNode } from 'd3-hierarchy';
import { contains, rounded, tint, weigh, type Box, type ChartNode, type Scene, type Surface } from './chart';
import { Pen } from './text';

const HEADER = 20;
const FRAME = 3;
const MARGIN = 6;
/** A smaller block has no room for both a title and contents, and is drawn solid. */
const LEAST_OPEN = { width: 56, height: 46 };
/** A child with this much of its parent is the same block to the eye, so its name joins the parent's title. */
const HEIR_SHARE = 0.94;
const JOINER = '  ›  ';

export function layOutTreemap<Node extends ChartNode<Node>>(root: Node, surface: Surface<Node>): Scene<Node> {
  type Block = HierarchyRectangularNode<Node>;
  const { context, width, height, look, ink } = surface;
  const pen = new Pen(context, ink);
  const boxOf = (node: HierarchyNode<Node>): Box => {
    const { x0, y0, x1, y1 } = node as Block;
    return { x: x0, y: y0, width: x1 - x0, height: y1 - y0 };
  };
  // Decided once, while laying out: rounding afterwards could tip a block over the limit.
  const opened = new Set<Block>();
  const isOpen = (block: Block) => opened.has(block);

  // The breadcrumb names the root, which is drawn only when its own bytes would leave a hole.
  const isImplied = ({ depth, value = 0, children = [] }: Block) =>
    depth === 0 && children.reduce((sum, child) => sum + child.value!, 0) >= 0.995 * value;

  // How far along a shared title line each heir's name starts.
  const indents = new Map<Block, number>();
  const titleWidth = (block: Block) => pen.widthOf(look.names(block.data)[0] + JOINER, true);
  const sharesTitle = (block: Block) => block.children !== undefined && indents.has(block.children[0]);
  function padding(block: Block, framed: number): number {
    const heir = block.children![0];
    if (block.x1 - block.x0 >= LEAST_OPEN.width && block.y1 - block.y0 >= LEAST_OPEN.height)
      opened.add(block);
    if (isImplied(block) || !isOpen(block)) return 0;
    if (heir.value! >= HEIR_SHARE * block.value! && !indents.has(heir)) {
      const indent = (indents.get(block) ?? 0) + titleWidth(block);
      if (indent + titleWidth(heir) + 60 < HEIR_SHARE * (block.x1 - block.x0)) indents.set(heir, indent);
    }
    return sharesTitle(block) ? 0 : framed;
  }
  const top = treemap<Node>()
    .tile(treemapSquarify.ratio(1.5))
    .size([width, height])
    .paddingInner((block) => (isImplied(block) ? 3 : 1.5))
    .paddingOuter((block) => padding(block, FRAME))
    .paddingTop((block) => padding(block, HEADER))
    .round(true)(weigh(root).sort((a, b) => b.value! - a.value!));

  const visible: Block[] = [];
  const levels = new Map<Block, number>();
  (function collect(block: Block, level: number) {
    if (block.x1 - block.x0 < 1 || block.y1 - block.y0 < 1) return;
    if (!isImplied(block)) visible.push(block);
    levels.set(block, level);
    if (isOpen(block))
      for (const child of block.children!) collect(child, sharesTitle(block) ? level : level + 1);
  })(top, 0);

  const titleOf = (block: Block): Box => ({
    x: block.x0 + (indents.get(block) ?? 0),
    y: block.y0,
    width: titleWidth(block),
    height: HEADER,
  });
  const sharedTitles = visible.filter(sharesTitle).map((block) => ({ block, box: titleOf(block) }));

  /** Of the nested blocks that stand for one picture, the innermost that is drawn has it. */
  function pictureOf(block: Block) {
    const picture = look.picture?.(block.data);
    return picture && isOpen(block) && look.picture!(block.children![0].data) ? undefined : picture;
  }

  function drawPicture(block: Block) {
    const picture = pictureOf(block);
    if (!picture) return;
    const { x, y, width, height } = boxOf(block);
    const title = height < 2 * HEADER ? 0 : HEADER;
    const room = { width: width - 2 * FRAME, height: height - title - 2 * FRAME };
    const scale = Math.max(0, Math.min(room.width / picture.width, room.height / picture.height));
    const [wide, high] = [picture.width * scale, picture.height * scale];
    context.drawImage(picture, x + (width - wide) / 2, y + title + (height - title - high) / 2, wide, high);
  }

  function label(block: Block) {
    const box = boxOf(block);
    const x = box.x + MARGIN + (indents.get(block) ?? 0);
    const room = block.x1 - x - FRAME;
    if (room < 24 || box.height < (pictureOf(block) ? 2 * HEADER : 15)) return;
    const [names, detail] = [look.names(block.data), look.detail(block.data)];
    const y = box.y + Math.min(HEADER + 2, box.height + 1) / 2;
    if (sharesTitle(block)) pen.write(names[0] + JOINER, x, y, { bold: true, faint: true });
    else if (isOpen(block) || box.height < 36 || pictureOf(block))
      pen.writeLine(names, detail, x, y, room, isOpen(block));
    else if (pen.write(pen.fit(names, room), x, y) > 0) pen.writeDetail(detail, x, y + 15, room);
  }

  return {
    visible,
    boxOf,
    outlineOf: (node) => rounded(boxOf(node), 3),
    at: (x, y) =>
      sharedTitles.find(({ box }) => contains(box, x, y))?.block ??
      visible.findLast((block) => contains(boxOf(block), x, y)),
    paint() {
      for (const block of visible) {
        if (sharesTitle(block)) continue;
        const box = boxOf(block);
        const color = look.color(block.data);
        context.fillStyle = tint(color, isOpen(block) ? Math.min(34, 10 + 6 * levels.get(block)!) : 52, ink);
        context.fill(rounded(box, 3));
        if (!isOpen(block)) continue;
        context.strokeStyle = tint(color, 60, ink);
        context.stroke(
          rounded({ x: box.x + 0.5, y: box.y + 0.5, width: box.width - 1, height: box.height - 1 }, 3),
        );
      }
      visible.forEach(label);
      visible.forEach(drawPicture);
    },
  };
}
