import { hierarchy, type HierarchyNode } from 'd3-hierarchy';

/** What a chart draws: a tree already pruned, with children in the order to draw them. */
export interface ChartNode<Node> {
  bytes: number;
  children?: readonly Node[];
}

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** How nodes look. A chart knows nothing else about them, so it can draw growth as well as size. */
export interface Look<Node> {
  /** Longest first. A chart takes the first that fits, and cuts the last short if none does. */
  names(node: Node): string[];
  /** Drawn after or under the name, when there is room. */
  detail(node: Node): string;
  /** A CSS colour without variables, which a canvas cannot read. Charts tint the background with it. */
  color(node: Node): string;
  /** Drawn on the node's block, by the charts that have room. */
  picture?(node: Node): ImageBitmap | undefined;
}

export interface Ink {
  background: string;
  text: string;
  font: string;
}

/** A tree laid out for one size. All lengths are CSS pixels. */
export interface Scene<Node> {
  /** Those that are large enough to see, parents first. */
  visible: HierarchyNode<Node>[];
  paint(): void;
  at(x: number, y: number): HierarchyNode<Node> | undefined;
  outlineOf(node: HierarchyNode<Node>): Path2D;
  boxOf(node: HierarchyNode<Node>): Box;
}

export interface Surface<Node> {
  context: CanvasRenderingContext2D;
  width: number;
  height: number;
  look: Look<Node>;
  ink: Ink;
}

export type Chart = <Node extends ChartNode<Node>>(root: Node, surface: Surface<Node>) => Scene<Node>;

/** A node's own share is what its children leave, and stays empty. */
export function weigh<Node extends ChartNode<Node>>(root: Node): HierarchyNode<Node> {
  return hierarchy(root, (node) => node.children).sum(({ bytes, children = [] }) =>
    Math.max(
      0,
      children.reduce((left, child) => left - child.bytes, bytes),
    ),
  );
}

export const tint = (color: string, percent: number, { background }: Ink): string =>
  `color-mix(in srgb, ${color} ${percent}%, ${background})`;

export const contains = ({ x, y, width, height }: Box, atX: number, atY: number): boolean =>
  atX >= x && atX < x + width && atY >= y && atY < y + height;

export function rounded({ x, y, width, height }: Box, radius: number): Path2D {
  const path = new Path2D();
  path.roundRect(x, y, width, height, radius);
  return path;
}
