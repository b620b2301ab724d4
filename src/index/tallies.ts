import type { NamedClasses } from './link/classes';
import { STRENGTHS, type EarlyHistogramRow, type IndexSummary } from './model';
import type { ShallowSizes } from './sizes/shallow-sizes';

const EARLY_HISTOGRAM_ROWS = 100;

export function earlyHistogram(
  { classes, shapes }: NamedClasses,
  { objectsByShape, bytesByShape }: ShallowSizes,
) {
  const rows = classes.map(({ name }): EarlyHistogramRow => ({
    className: name,
    objects: 0,
    shallowBytes: 0,
  }));
  shapes.classId.forEach((classId, shape) => {
    rows[classId].objects += objectsByShape[shape];
    rows[classId].shallowBytes += objectsByShape[shape] * bytesByShape[shape];
  });
  return rows
    .filter((row) => row.objects > 0)
    .sort((a, b) => b.shallowBytes - a.shallowBytes)
    .slice(0, EARLY_HISTOGRAM_ROWS);
}

/** `counts` has eight entries for each shape, one for each strength. */
export function tallyStrengths(counts: Uint32Array, bytesByShape: Float64Array) {
  const reachableByShape = new Uint32Array(bytesByShape.length);
  const tallies = STRENGTHS.map((strength, code) => {
    const total = { objects: 0, bytes: 0 };
    for (let shape = 0; shape < bytesByShape.length; shape++) {
      const count = counts[8 * shape + code];
      total.objects += count;
      total.bytes += count * bytesByShape[shape];
      if (strength !== 'unreachable') reachableByShape[shape] += count;
    }
    return [strength, total];
  });
  return { reachableByShape, byStrength: Object.fromEntries(tallies) as IndexSummary['byStrength'] };
}
