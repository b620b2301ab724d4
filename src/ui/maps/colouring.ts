import type { MapCell } from '../../analyses/dominators/map';
import { packageOf } from '../../heap/obj';
import { STRENGTHS } from '../../index/model';
import type { Verdict } from '../../investigation/verdicts';
import type { Verdicts } from './verdicts';

export type ColourBy = 'package' | 'strength' | 'verdict';

export interface LegendEntry {
  label: string;
  /** A CSS variable's name. */
  hue: string;
}

export interface Colouring {
  entryOf(cell: MapCell): LegendEntry | undefined;
  /** What occurs in the picture. */
  legend: LegendEntry[];
}

export const NEUTRAL = '--hue-8';
const HUES = [2, 1, 3, 4, 6, 7, 5].map((number) => `--hue-${number}`);
const OTHER = { label: 'other', hue: NEUTRAL };
const GARBAGE = { label: 'garbage', hue: '--hue-garbage' };

const STRENGTH_HUES = { strong: 2, soft: 6, weak: 3, finalizer: 5, phantom: 4, unreachable: 8 };
const VERDICT_HUES: Record<Verdict, number> = { STUCK: 5, EXPECTED: 6, UNKNOWN: 8 };

const cellsIn = (cell: MapCell): MapCell[] => [cell, ...(cell.children ?? []).flatMap(cellsIn)];

function colouringOf(
  root: MapCell,
  entries: LegendEntry[],
  labelOf: (cell: MapCell) => string | undefined,
): Colouring {
  const entryOf = (cell: MapCell) => entries.find(({ label }) => label === labelOf(cell));
  const used = new Set(cellsIn(root).map(entryOf));
  return { entryOf, legend: entries.filter((entry) => used.has(entry)) };
}

export function byStrength(root: MapCell): Colouring {
  const entries = STRENGTHS.map((label) => ({ label, hue: `--hue-${STRENGTH_HUES[label]}` }));
  return colouringOf(root, entries, ({ strength }) => strength);
}

/** What a stuck object dominates is stuck too, and what dominates an expected object is expected. */
export function byVerdict(root: MapCell, verdicts: Verdicts, dominators: readonly string[]): Colouring {
  const spread = new Map<MapCell, Verdict>();
  function visit(cell: MapCell, underStuck: boolean): boolean {
    const own = verdicts.get(cell.address ?? '');
    const stuck = own === 'STUCK' || (underStuck && own !== 'EXPECTED');
    const expected =
      (cell.children ?? []).map((child) => visit(child, stuck)).includes(true) || own === 'EXPECTED';
    spread.set(cell, stuck ? 'STUCK' : expected ? 'EXPECTED' : 'UNKNOWN');
    return expected;
  }
  visit(
    root,
    dominators.some((address) => verdicts.get(address) === 'STUCK'),
  );
  const entries = Object.entries(VERDICT_HUES).map(([label, hue]) => ({ label, hue: `--hue-${hue}` }));
  return colouringOf(root, entries, (cell) => spread.get(cell));
}

/** The largest packages get the hues. Each keeps the one in `lastHues` if it can, so that going in does not repaint. */
export function byPackage(root: MapCell, lastHues: Map<string, string>): Colouring {
  // Beside what is alive, garbage in the same hues would pass for the problem.
  const isDrab = (cell: MapCell) => cell.strength === 'unreachable' && root.strength !== 'unreachable';
  const bytesByPackage = new Map<string, number>();
  (function add(cell: MapCell, above: (string | undefined)[]) {
    if (isDrab(cell)) return;
    const name = packageLabel(cell);
    if (name && !above.includes(name)) bytesByPackage.set(name, (bytesByPackage.get(name) ?? 0) + cell.bytes);
    for (const child of cell.children ?? []) add(child, [...above, name]);
  })(root, []);
  const largest = [...bytesByPackage]
    .sort((a, b) => b[1] - a[1])
    .slice(0, HUES.length)
    .map(([name]) => name);

  const free = new Set(HUES);
  const newcomers = largest.filter((name) => !free.delete(lastHues.get(name) ?? ''));
  const remaining = [...free];
  newcomers.forEach((name, i) => lastHues.set(name, remaining[i]));
  const entries = [...largest.map((label) => ({ label, hue: lastHues.get(label)! })), OTHER, GARBAGE];
  return colouringOf(root, entries, (cell) =>
    isDrab(cell)
      ? GARBAGE.label
      : (largest.find((name) => name === packageLabel(cell)) ?? (cell.className && OTHER.label)),
  );
}

/** Sub-packages share a hue: `java.util`, `org.apache.lucene`. */
function packageLabel({ classObjectOf, className }: MapCell): string | undefined {
  const name = classObjectOf ?? className;
  if (name === undefined) return undefined;
  if (/^(boolean|char|float|double|byte|short|int|long)\[/.test(name)) return 'primitive arrays';
  const parts = packageOf(name).split('.');
  return (
    parts.slice(0, parts[0].length <= 3 && parts[0] !== 'sun' && parts[0] !== 'jdk' ? 3 : 2).join('.') ||
    'default package'
  );
}
