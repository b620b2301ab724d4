import type { AddressScale } from '../addresses';
import type { NamedClasses } from '../link/classes';
import { SHAPE_KINDS, type Accounting, type ClassId, type ObjectLayout } from '../model';
import type { ParsedDump } from '../read/read-dump';
import { widthOf } from '../values';
import { declaredModel, hotSpotModel } from './jvm-model';
import { matModel } from './mat-model';
import type { ShapeMeasures } from './measure-shapes';
import { bytesOfFields, inheriting, roundUp, type SizeModel } from './size-model';

export interface ShallowSizes {
  layout: ObjectLayout;
  objectsByShape: Uint32Array;
  bytesByShape: Float64Array;
}

/** {object header, array header, reference} by id size, the commonest first, since it wins a tie. */
const LAYOUTS: Record<number, number[][]> = {
  4: [
    [8, 12, 4],
    [8, 16, 4],
  ],
  8: [
    [12, 16, 4],
    [12, 16, 8],
    [16, 24, 8],
    [16, 20, 8],
    [8, 12, 4],
    [8, 12, 8],
  ],
};
/** Enough to tell the layouts apart, and few enough to try each on all of them in a moment. */
const WITNESSES = 300;
/** Classes with `@Contended` padding, or injected fields that vary by release. Only their gaps show their size. */
const PADDED =
  /^java\.lang\.(Thread|Class|InternalError|StackFrameInfo|invoke\.(CallSite|ResolvedMethodName|.*\$CallSiteContext))$|^java\.util\.concurrent\.(ForkJoinPool(\$WorkQueue)?|.*\$(Cell|CounterCell|BufferedSubscription)|Exchanger\$(Node|Slot))$/;
/** `@Contended` pads in steps of this. */
const PADDING = 128;
const MOST_PADDINGS = 6;
const MOST_INJECTED_BYTES = 32;
/** HotSpot silently shortens an array to keep its record under 4 GiB. Only the gap tells its size. */
const LONGEST_RECORD = 2 ** 32 - 64;
const LARGEST_REGION = 2 ** 29;

/** A dump does not say how its objects were laid out, but their addresses do. */
export function shallowSizes(
  { header, heap }: ParsedDump,
  named: NamedClasses,
  measures: ShapeMeasures,
  { alignmentBits }: AddressScale,
  accounting: Accounting,
): ShallowSizes {
  const { classes, shapes } = named;
  const staged = heap.staging.shapes;
  const alignment = Math.max(8, 2 ** alignmentBits);
  const { model, fits } =
    accounting === 'mat'
      ? {
          model: matModel(classes, header.idSize, heap.staging.core.arraysOverlap.value, alignment),
          fits: false,
        }
      : inferModel(named, measures, header.idSize, alignment);

  const isPadded = inheriting<boolean>(classes, ({ name }, inherited) => inherited || PADDED.test(name));
  const measuredByClass = new Map<ClassId, number>();
  shapes.classId.forEach((classId, shape) => {
    if (!fits || SHAPE_KINDS[shapes.kind[shape]] !== 'instance' || staged[shape].stackWords) return;
    const gap = measures.gapByShape[shape];
    const excess = gap - model.instanceBytes(classId);
    const couldBePadding =
      excess < MOST_PADDINGS * PADDING && (excess + 8) % PADDING <= MOST_INJECTED_BYTES + 8;
    if (gap % alignment === 0 && (excess < 0 || (couldBePadding && isPadded(classId))))
      measuredByClass.set(classId, gap);
  });
  const corrected = {
    ...model,
    instanceBytes: (id: ClassId) => measuredByClass.get(id) ?? model.instanceBytes(id),
  };

  const bytesByShape = Float64Array.from(shapes.classId, (classId, shape) => {
    const bytes = bytesOf(corrected, named, shape);
    const { stackWords, length, kind } = staged[shape];
    if (accounting === 'mat') return bytes;
    if (stackWords) return stackChunkBytes(bytes, stackWords, model.layout);
    const { elementType } = classes[classId];
    const wasShortened =
      elementType &&
      kind !== 'emptied array' &&
      length * widthOf(elementType, header.idSize) > LONGEST_RECORD;
    const gap = measures.gapByShape[shape];
    return wasShortened && gap <= model.arrayBytes(elementType, 2 ** 31) + LARGEST_REGION
      ? Math.max(bytes, gap)
      : bytes;
  });
  return { layout: model.layout, objectsByShape: measures.objectsByShape, bytesByShape };
}

function bytesOf(model: SizeModel, { classes, shapes }: NamedClasses, shape: number): number {
  const classId = shapes.classId[shape];
  const kind = SHAPE_KINDS[shapes.kind[shape]];
  if (kind === 'instance' || kind === 'pseudo') return model.instanceBytes(classId);
  if (kind === 'class')
    return model.classObjectBytes(classes[shapes.length[shape]], model.instanceBytes(classId));
  return model.arrayBytes(
    kind === 'object array' ? 'object' : classes[classId].elementType!,
    shapes.length[shape],
  );
}

/** The model that predicts the most gaps exactly. It `fits` unless the ids are not addresses at all. */
function inferModel(
  named: NamedClasses,
  { objectsByShape, gapByShape }: ShapeMeasures,
  idSize: number,
  alignment: number,
): { model: SizeModel; fits: boolean } {
  const { classes, dumps, shapes } = named;
  const witnesses = Array.from(shapes.kind.keys())
    .filter((shape) => shapes.kind[shape] < SHAPE_KINDS.indexOf('class'))
    .sort((a, b) => objectsByShape[b] - objectsByShape[a])
    .slice(0, WITNESSES);
  const dumpedBytes = inheriting<number>(
    classes,
    ({ fields }, inherited = 0) => inherited + bytesOfFields(fields, idSize),
  );
  const instances = witnesses
    .filter((shape) => SHAPE_KINDS[shapes.kind[shape]] === 'instance')
    .map((shape) => shapes.classId[shape]);
  const declaresRealSizes =
    instances.filter((id) => dumps[id].declaredBytes !== dumpedBytes(id)).length > instances.length / 2;

  const modelsFor = (alignment: number) =>
    LAYOUTS[idSize].flatMap(([objectHeader, arrayHeader, reference]) => {
      const layout = { objectHeader, arrayHeader, reference, alignment };
      const declared = declaredModel(layout, (classId) => dumps[classId].declaredBytes);
      if (named.android) return [declared];
      const hotSpot = (['fills inherited gaps', 'starts after ancestors'] as const).map((packing) =>
        hotSpotModel(classes, idSize, layout, packing),
      );
      return declaresRealSizes ? [...hotSpot, declared] : hotSpot;
    });
  const scored = modelsFor(alignment).map((model) => ({
    model,
    exact: witnesses.filter((shape) => bytesOf(model, named, shape) === gapByShape[shape]).length,
  }));
  const best = scored.reduce((a, b) => (b.exact > a.exact ? b : a));
  // A dump of live objects under ZGC is full of holes, so a fifth is already convincing.
  const fits = best.exact >= Math.max(3, witnesses.length / 5);
  return { model: fits ? best.model : modelsFor(8)[0], fits: fits && !named.android };
}

/** The frames follow the fields, and then a bitmap with a bit for each place that a reference could take. */
function stackChunkBytes(fieldBytes: number, words: number, { reference, alignment }: ObjectLayout): number {
  return roundUp(fieldBytes + 8 * words + 8 * Math.ceil((words * 8) / reference / 64), alignment);
}
