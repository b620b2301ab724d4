import { passageFrom, type Passage } from '../../heap/collections/passage';
import { elementLabel, fieldOfEdge, labelOfEdge } from '../../heap/edge-labels';
import type { Heap } from '../../heap/heap';
import { HIDDEN, MASKED, simpleName, type Obj } from '../../heap/obj';
import { isString } from '../../heap/strings';
import { frameHolding } from '../../heap/threads';
import { Trail } from '../../heap/trail';
import { formatCount, quoted } from '../../heap/wording';
import type { ObjectId, RootKind, Strength } from '../../index/model';
import type { Task } from '../../index/task';

export interface ChainArgs {
  object: string;
  /** Default true: `sessions["abc"]`, in place of the table and its nodes. */
  collapse?: boolean;
}

export interface ChainStep extends Obj {
  /** The edge into this step: `Holder.activity`, `sessions["abc"]`, `Node.next ×2,000,000`. The first reads `GC root: thread`. */
  reference: string;
  /** Absent when the reference is strong. */
  referenceStrength?: Strength;
  /** The qualified class that declares the field. */
  declaredBy?: string;
  /** For a local variable, the frame that holds it. */
  frame?: string;
  /** How many references this step stands for, when a run was folded into it. */
  repeats?: number;
  /** How many of a collection's own objects were left out before this step. */
  collapsed?: number;
}

export interface Chain {
  /** From the root down. Empty for garbage. */
  steps: ChainStep[];
  root?: RootKind;
  /** The object's: that of the chain's weakest reference. */
  strength: Strength;
  /** References from the root to the object, before folding and collapsing. */
  length: number;
  /** Something to know before trusting the chain, or why there is none. */
  note?: string;
}

/** Fewer repeats read better written out. */
const FEWEST_REPEATS = 3;
/** A tree whose nodes keep their children in a map repeats every five or six steps. */
const LONGEST_PERIOD = 8;
/** A chain that is long and has no pattern keeps this many steps at each end. */
const STEPS_AT_EACH_END = 40;
const LONGEST_KEY = 60;

export async function chain(heap: Heap, { object, collapse = true }: ChainArgs, task: Task): Promise<Chain> {
  const { index } = heap;
  const target = heap.resolve(object);
  const strength = index.strengthOf(target);
  if (strength === 'unreachable') {
    const note =
      'No GC root reaches this object, so the next collection would free it. Its incoming references lead to other garbage.';
    return { steps: [], strength, length: 0, note };
  }
  const trail = await Trail.to(index, target, task);
  return { steps: stepsAlong(heap, trail, collapse), ...factsOf(heap, trail) };
}

export function factsOf({ index }: Heap, trail: Trail): Omit<Chain, 'steps'> {
  const root: RootKind | undefined = index.rootKindsOf(trail.objects[0])[0];
  const note =
    root === 'assumed' &&
    "The dump's roots were cut off, so this chain starts at an object that is only assumed to be one.";
  const length = trail.length - 1;
  return { root, strength: index.strengthOf(trail.objects[length]), length, ...(note && { note }) };
}

/** A trail as a person reads it. */
export function stepsAlong(heap: Heap, trail: Trail, collapse: boolean): ChainStep[] {
  return [...stepsByPosition(heap, trail, () => collapse).values()];
}

/** The same, by their positions in the trail. No run is folded past one of the ascending `stops`. */
export function stepsByPosition(
  heap: Heap,
  trail: Trail,
  collapses: (collection: ObjectId) => boolean,
  stops: number[] = [],
): Map<number, ChainStep> {
  const root = heap.index.rootKindsOf(trail.objects[0])[0];
  const steps = new Map<number, ChainStep>([
    [0, { ...heap.obj(trail.objects[0]), reference: root ? `GC root: ${root}` : 'GC root' }],
  ]);
  for (let next = 1; next < trail.length;) {
    const stop = stops.find((position) => position >= next) ?? Infinity;
    const resume = Math.min(stop, trail.length - STEPS_AT_EACH_END);
    const { end, ...hop } =
      (steps.size >= STEPS_AT_EACH_END && resume - next > STEPS_AT_EACH_END
        ? gap(next, resume)
        : undefined) ??
      cycle(heap, trail, next, stop - next + 1) ??
      (collapses(trail.objects[next - 1]) ? collapsed(heap, trail, next) : undefined) ??
      run(heap, trail, next, stop - next + 1);
    steps.set(end, { ...heap.obj(trail.objects[end]), ...hop });
    next = end + 1;
  }
  return steps;
}

/** One shown step, which covers the trail's up to `end`. */
type Hop = Omit<ChainStep, keyof Obj> & { end: number };

const times = (count: number) => `×${formatCount(count)}`;

function gap(next: number, end: number): Hop {
  const repeats = end - next + 1;
  return { end, repeats, reference: `${formatCount(repeats)} more references` };
}

/** One step, or a run of equal ones. */
function run(heap: Heap, trail: Trail, next: number, most: number): Hop {
  const [source, edge] = [trail.objects[next - 1], trail.edgeInto(next)];
  const declaredBy = edge && fieldOfEdge(heap.reader, source, edge)?.declaredBy.name;
  const frame = edge?.via.kind === 'local' ? frameHolding(heap, source, edge.target) : undefined;
  const details = {
    ...(declaredBy && { declaredBy }),
    ...(frame && { frame }),
    ...strengthOf(heap, trail, next, next),
  };
  const repeats = Math.min(most, 1 + trail.repeatsFrom(next + 1, 1));
  if (repeats < FEWEST_REPEATS)
    return { end: next, reference: labelOfEdge(heap.reader, source, edge), ...details };
  return {
    end: next + repeats - 1,
    repeats,
    reference: `${generalLabel(heap, trail, next)} ${times(repeats)}`,
    ...details,
  };
}

/** Further rounds of the last few steps, as down a tree. */
function cycle(heap: Heap, trail: Trail, next: number, most: number): Hop | undefined {
  // The rest of a run that a stop has split.
  if (trail.repeatsFrom(next, 1) >= FEWEST_REPEATS) return undefined;
  for (let period = 2; period <= LONGEST_PERIOD && period < next; period++) {
    const rounds = Math.floor(Math.min(most, trail.repeatsFrom(next, period)) / period);
    if (rounds < FEWEST_REPEATS) continue;
    const labels = Array.from({ length: period }, (_, place) => generalLabel(heap, trail, next + place));
    const repeats = rounds * period;
    return { end: next + repeats - 1, repeats, reference: `(${labels.join(' → ')}) ${times(rounds)}` };
  }
  return undefined;
}

/** Without an element's place, which differs from one repeat to the next. */
function generalLabel({ reader }: Heap, trail: Trail, step: number): string {
  const source = trail.objects[step - 1];
  return reader.isArray(source)
    ? elementLabel(reader, source)
    : labelOfEdge(reader, source, trail.edgeInto(step));
}

function collapsed(heap: Heap, trail: Trail, next: number): Hop | undefined {
  const start = next - 1;
  const passage = passageFrom(heap, trail, start);
  if (!passage) return undefined;
  const into = start > 0 ? trail.edgeInto(start) : undefined;
  const name =
    (into && fieldOfEdge(heap.reader, trail.objects[start - 1], into)?.name) ??
    simpleName(heap.classes.of(trail.objects[start]).name);
  const { end } = passage;
  return {
    end,
    reference: name + subscript(heap, passage),
    collapsed: end - next,
    ...strengthOf(heap, trail, next, end),
  };
}

function subscript(heap: Heap, { role, key, place }: Passage): string {
  if (role === 'key') return '[key]';
  if (role === 'element') return `[${place ?? 'element'}]`;
  if (key === undefined) return '[…]';
  if (key === null) return '[null]';
  const label = typeof key === 'number' ? heap.values.labelOf(key) : String(heap.values.element(key));
  if (label === MASKED || label === HIDDEN) return label;
  if (typeof key !== 'number') return `[${label}]`;
  if (label === undefined) {
    const represented = heap.classes.representedBy(key);
    return represented
      ? `[${simpleName(represented.name)}.class]`
      : `[${simpleName(heap.classes.of(key).name)} ${heap.addressOf(key)}]`;
  }
  const literal = quoted(label.length > LONGEST_KEY ? `${label.slice(0, LONGEST_KEY)}…` : label);
  return `[${isString(heap.reader, key) ? literal : literal.slice(1, -1)}]`;
}

/** Along a best chain, objects get weaker exactly where a reference is. */
function strengthOf(
  { index }: Heap,
  trail: Trail,
  first: number,
  last: number,
): Pick<ChainStep, 'referenceStrength'> {
  const [before, after] = [first - 1, last].map((step) => index.strengthOf(trail.objects[step]));
  const strength = before === after ? (trail.edgeInto(last)?.strength ?? 'strong') : after;
  return strength === 'strong' ? {} : { referenceStrength: strength };
}
