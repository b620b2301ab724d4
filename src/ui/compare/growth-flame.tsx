import { useMemo } from 'preact/hooks';
import { deltaOf, type OwnerNode } from '../../analyses/growth/compare';
import { formatBytes, formatGrowth } from '../../heap/wording';
import type { Place } from '../../investigation/place';
import type { Look } from '../maps/charts/chart';
import { ChartCanvas } from '../maps/charts/chart-canvas';
import { layOutFlame } from '../maps/charts/flame';
import { cssVariable } from '../maps/charts/use-surface';

export type Width = 'change' | 'size';

interface Block {
  owner: OwnerNode;
  /** Its width. */
  bytes: number;
  children: Block[];
}

const sizeIn = (owner: OwnerNode, dump: number) => owner.byDump.at(dump)?.bytes ?? 0;

/** By change, growth and shrinkage both take room, so that one cannot hide the other. */
function blockOf(owner: OwnerNode, width: Width): Block {
  const children = owner.children.map((child) => blockOf(child, width)).filter(({ bytes }) => bytes > 0);
  const amountOf = (node: OwnerNode) => (width === 'change' ? deltaOf(node) : sizeIn(node, -1));
  const own = owner.children.reduce((left, child) => left - amountOf(child), amountOf(owner));
  return {
    owner,
    bytes: children.reduce((sum, { bytes }) => sum + bytes, Math.abs(own)),
    children: children.sort((a, b) => b.bytes - a.bytes),
  };
}

const LOOK: Look<Block> = {
  names: ({ owner: { field } }) => [field, field.slice(field.lastIndexOf('.') + 1)],
  detail: ({ owner }) => formatGrowth(deltaOf(owner)),
  color({ owner }) {
    const rate = deltaOf(owner) / Math.max(1, sizeIn(owner, 0), sizeIn(owner, -1));
    const strength = Math.round(100 * Math.min(1, Math.sqrt(2 * Math.abs(rate))));
    return `color-mix(in srgb, ${cssVariable(rate > 0 ? '--hue-5' : '--hue-2')} ${strength}%, ${cssVariable('--border')})`;
  },
};

/** Owners above what they hold: red where they grew, blue where they shrank. */
export function GrowthFlame({ tree, width, here }: { tree: OwnerNode; width: Width; here: Place }) {
  const root = useMemo(() => blockOf(tree, width), [tree, width]);
  return (
    <div class="growth-flame">
      <ChartCanvas
        label="Flame chart of growth by owner"
        chart={layOutFlame}
        root={root}
        look={LOOK}
        placeOf={({ owner }) => {
          const address = owner.byDump.at(-1)?.address;
          return address ? { kind: 'object', address } : here;
        }}
        describe={({ owner }) => (
          <>
            <strong>{owner.field}</strong>
            <div>
              {formatGrowth(deltaOf(owner))}, from {formatBytes(sizeIn(owner, 0))} to{' '}
              {formatBytes(sizeIn(owner, -1))}
            </div>
          </>
        )}
      />
    </div>
  );
}
