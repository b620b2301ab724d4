import { expect, test } from 'vitest';
import { byPackage, NEUTRAL, byVerdict } from '../../src/ui/maps/colouring';

const cell = (className, bytes, ...children) => ({
  kind: 'object',
  className,
  address: className,
  bytes,
  children,
});

test('stuck spreads down, and expected up', () => {
  const [held, beside, kept] = [cell('held', 1), cell('beside', 1), cell('kept', 1)];
  const stuck = cell('stuck', 2, held);
  const root = cell('root', 9, stuck, beside, kept);
  const verdicts = new Map([
    ['stuck', 'STUCK'],
    ['kept', 'EXPECTED'],
  ]);
  const { entryOf } = byVerdict(root, verdicts, []);
  expect([root, stuck, held, beside].map((each) => entryOf(each).label)).toEqual([
    'EXPECTED',
    'STUCK',
    'STUCK',
    'UNKNOWN',
  ]);
  expect(byVerdict(held, verdicts, ['root', 'stuck']).entryOf(held).label).toBe('STUCK');
});

test('the largest packages get hues of their own, and keep them on going in', () => {
  const children = Array.from({ length: 9 }, (_, i) => cell(`shop.part${i}.deep.Thing`, 100 - i));
  const lastHues = new Map();
  const outer = byPackage(cell('byte[]', 1_000, ...children), lastHues);
  expect(outer.legend.map(({ label }) => label)).toEqual([
    'primitive arrays',
    ...[0, 1, 2, 3, 4, 5].map((i) => `shop.part${i}`),
    'other',
  ]);
  expect(new Set(outer.legend.map(({ hue }) => hue)).size).toBe(8);
  expect(byPackage(children[4], lastHues).legend).toEqual([outer.entryOf(children[4])]);
});

test('garbage has one hue beside what is alive, and has its packages’ hues from inside', () => {
  const dead = { ...cell('int[]', 90), strength: 'unreachable' };
  const garbage = { ...cell(undefined, 90, dead), strength: 'unreachable' };
  const whole = byPackage(cell(undefined, 100, cell('shop.Cart', 10), garbage), new Map());
  expect(whole.legend.map(({ label }) => label)).toEqual(['shop', 'garbage']);
  expect(whole.entryOf(dead).label).toBe('garbage');
  expect(whole.entryOf(dead).hue, 'what is only too small to draw is not garbage').not.toBe(NEUTRAL);
  expect(byPackage(garbage, new Map()).entryOf(dead).label).toBe('primitive arrays');
});
