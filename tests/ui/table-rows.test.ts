import { expect, test } from 'vitest';
import { rowCount, stretchesIn, withNode } from '../../src/ui/maps/unfolded-tree';
import { RowPages } from '../../src/ui/widgets/table/row-pages';
import { MOST_SLOTS, rowOfSlot, slotOfRow } from '../../src/ui/widgets/table/row-slots';
import { seededRandom } from '../support/random';

test.each([1, MOST_SLOTS, MOST_SLOTS + 1, 100_000_000])(
  'the slots reach all of %i rows, in order',
  (rows) => {
    const slots = Math.min(rows, MOST_SLOTS);
    const rowBySlot = Array.from({ length: slots }, (_, slot) => rowOfSlot(slot, rows));
    expect([rowBySlot[0], rowBySlot.at(-1)]).toEqual([0, rows - 1]);
    expect(
      rowBySlot.every((row, slot) => slotOfRow(row, rows) === slot && row > (rowBySlot[slot - 1] ?? -1)),
    ).toBe(true);
  },
);

test('a fast scroll fetches where it began and where it ended', async () => {
  const offsets = [];
  const pages = new RowPages(async ({ offset, limit }) => {
    offsets.push(offset);
    return { total: 1e8, rows: Array.from({ length: limit }, (_, i) => offset + i) };
  });
  for (let first = 0; first <= 1e7; first += 1e5) pages.want(first, first + 30);
  await expect.poll(() => pages.at(1e7 + 7)).toBe(1e7 + 7);
  expect(offsets).toEqual([0, 1e7]);
});

test('rows of an unfolded tree are those of the same tree written out', () => {
  const random = seededRandom(1);
  const flatten = (node, steps = []) =>
    Array.from({ length: node.children }, (_, i) => [
      [...steps, i],
      ...(node.unfolded.has(i) ? flatten(node.unfolded.get(i), [...steps, i]) : []),
    ]).flat();
  let tree = { key: '', children: 6, unfolded: new Map() };
  for (let round = 0; round < 200; round++) {
    const opened = { key: '', children: random.below(5), unfolded: new Map() };
    tree = withNode(tree, random.pick(flatten(tree)), random.chance(0.8) ? opened : undefined);
    const all = flatten(tree);
    const start = random.below(all.length);
    const stretches = stretchesIn(tree, start, start + 7);
    const rows = stretches.flatMap(({ steps, firstChild, count }) =>
      Array.from({ length: count }, (_, i) => [...steps, firstChild + i]),
    );
    expect(rowCount(tree)).toBe(all.length);
    expect(rows).toEqual(all.slice(start, start + 7));
    for (const { parentRow, steps } of stretches) expect(all[parentRow] ?? []).toEqual(steps);
  }
});
