import { formatAddress, parseAddress } from '../../heap/obj';

export const WHOLE_HEAP = 'heap';
export const GARBAGE = 'garbage';

/** In a map that fills the window, more blocks than this are too small to point at. */
export const FULL_MAP_CELLS = 1_500;

/**
 * A spot in the dominator tree. With no classes it is the owner itself. With one, it is the crowd of the owner's
 * children of that class; with two, that crowd's children of the second class; and so on.
 */
export interface DominatorNode {
  /** `heap`, `garbage` or an address. */
  owner: string;
  classNames: string[];
}

/** A node as text, for links: `heap`, `0x12d368b8`, `0x12d368b8;java.util.HashMap$Node`. */
export type NodeKey = string;

// The JVM allows almost any character in a class name, but not this one.
const SEPARATOR = ';';

export const crowdKey = (parent: NodeKey, className: string): NodeKey => parent + SEPARATOR + className;

export function parseNodeKey(key: NodeKey): DominatorNode | undefined {
  const [owner = '', ...classNames] = key.split(SEPARATOR);
  if (owner === WHOLE_HEAP || owner === GARBAGE) return { owner, classNames };
  const address = parseAddress(owner);
  return address === undefined ? undefined : { owner: formatAddress(address), classNames };
}

export const formatNodeKey = ({ owner, classNames }: DominatorNode): NodeKey =>
  classNames.reduce(crowdKey, owner);
