import type { Heap } from '../../heap/heap';
import { simpleName } from '../../heap/obj';
import { BOOT_LOADER, type ClassRecord, type ObjectId } from '../../index/model';
import type { Task } from '../../index/task';
import type { RecordedVerdict } from '../../investigation/verdicts';
import { describeContext } from '../inspectors/android-tests';
import { RUNNING_LOADER } from '../inspectors/jdk';
import { Inspection } from '../inspectors/run';
import { watchersOf, watchLabels, whyWatched } from '../inspectors/watched';
import type { Judgement } from '../model';

const UNKNOWN: Judgement = { verdict: 'UNKNOWN' };

/** Says what single objects are, from what was recorded and what inspectors see. It lasts for one question. */
export class Judge {
  readonly #byLoader = new Map<ObjectId, Judgement>();

  private constructor(
    readonly heap: Heap,
    readonly recorded: ReadonlyMap<ObjectId, RecordedVerdict>,
    readonly watchers: ReadonlyMap<ObjectId, ObjectId>,
  ) {}

  static async of(heap: Heap, verdicts: RecordedVerdict[] = [], task: Task): Promise<Judge> {
    const recorded = verdicts.flatMap((each) => {
      const object = heap.find(each.address);
      return object === undefined ? [] : [[object, each] as const];
    });
    return new Judge(heap, new Map(recorded), await watchersOf(heap, task));
  }

  /** As LeakCanary would, which knows of no recorded verdicts. */
  withoutRecords(): Judge {
    return new Judge(this.heap, new Map(), this.watchers);
  }

  /** When inspectors disagree, EXPECTED wins, except on the object that a chain leads to. */
  verdictOn(object: ObjectId, isLast = true): Judgement {
    const { stuck, expected } = this.#evidence(object);
    const own = this.recorded.get(object);
    if (own) {
      const against =
        own.verdict === 'STUCK' ? expected : own.verdict === 'EXPECTED' ? stuck : [...stuck, ...expected];
      return { verdict: own.verdict, verdictReason: withConflicts(own.reason, against), recorded: true };
    }
    if (stuck.length > 0 && (isLast || expected.length === 0))
      return { verdict: 'STUCK', verdictReason: withConflicts(stuck.join(' and '), expected) };
    return expected.length > 0
      ? { verdict: 'EXPECTED', verdictReason: withConflicts(expected.join(' and '), stuck) }
      : UNKNOWN;
  }

  /** Whether the list of leaks starts from it. */
  isCandidate(object: ObjectId): boolean {
    const own = this.recorded.get(object);
    return own ? own.verdict === 'STUCK' : this.isFound(object);
  }

  /** Whether it is a candidate when nothing is recorded. */
  isFound(object: ObjectId): boolean {
    return this.watchers.has(object) || Inspection.of(this.heap, object).some((each) => each.findsCandidate);
  }

  /** Whether nothing but a routine inspector makes it a candidate. */
  isRoutine(object: ObjectId): boolean {
    if (this.recorded.has(object) || this.watchers.has(object)) return false;
    return Inspection.of(this.heap, object).every((each) => each.inspector.routine || !each.findsCandidate);
  }

  labelsOf(object: ObjectId): string[] {
    const { heap } = this;
    const watcher = this.watchers.get(object);
    return [
      ...anonymousClass(heap, heap.classes.of(object)),
      ...Inspection.of(heap, object).flatMap(({ labels }) => labels),
      ...(heap.index.summary.android ? contextFields(heap, object) : []),
      ...(watcher === undefined ? [] : watchLabels(heap, watcher)),
    ];
  }

  /** A class shares its loader's fate. On Android no loader ever goes. */
  verdictOnLoader(loader: ObjectId): Judgement {
    if (!this.#byLoader.has(loader)) {
      // A loader can be, in a damaged dump, an instance of one of its own classes.
      this.#byLoader.set(loader, UNKNOWN);
      const lasts = loader === BOOT_LOADER || this.heap.index.summary.android;
      this.#byLoader.set(loader, lasts ? { verdict: 'EXPECTED' } : this.verdictOn(loader));
    }
    return this.#byLoader.get(loader)!;
  }

  #evidence(object: ObjectId): { stuck: string[]; expected: string[] } {
    const { heap } = this;
    const [stuck, expected]: string[][] = [[], []];
    const hear = (inspection: Inspection) => {
      const { outcome } = inspection;
      if (outcome && outcome.verdict !== 'UNKNOWN')
        (outcome.verdict === 'STUCK' ? stuck : expected).push(inspection.reasonFor(outcome));
    };
    const watcher = this.watchers.get(object);
    if (watcher !== undefined) stuck.push(whyWatched(heap, watcher));
    Inspection.of(heap, object).forEach(hear);
    if (stuck.length + expected.length === 0 && heap.classes.isA(object, RUNNING_LOADER.className))
      hear(new Inspection(heap, RUNNING_LOADER, object));

    const represented = heap.classes.representedBy(object);
    const { loader } = represented ?? heap.classes.of(object);
    const { verdict } = this.verdictOnLoader(loader);
    if (verdict === 'STUCK')
      stuck.push(`Its ${represented ? 'loader' : "class's loader"}, ${heap.addressOf(loader)}, is STUCK`);
    else if (verdict === 'EXPECTED' && represented) expected.push('A class stays as long as its loader');
    return { stuck, expected };
  }
}

export const withConflicts = (reason: string, against: string[]): string =>
  against.length === 0 ? reason : `${reason.replace(/\.$/, '')}. Conflicts with ${against.join(' and ')}`;

function anonymousClass({ classes }: Heap, { name, superclass }: ClassRecord): string[] {
  if (!/\$\d+$/.test(name) || name.includes('$$Lambda') || superclass === undefined) return [];
  const parent = classes.all[superclass].name;
  return [parent === 'java.lang.Object' ? 'Anonymous class' : `Anonymous subclass of ${simpleName(parent)}`];
}

function contextFields(heap: Heap, object: ObjectId): string[] {
  if (heap.index.kindOf(object) !== 'instance') return [];
  return heap.classes.fieldsOf(heap.classes.of(object).id).flatMap(({ name, slot }) => {
    const target = slot === undefined ? undefined : heap.index.targetOf(object, slot);
    return heap.classes.isA(target, 'android.content.Context')
      ? `${name} is ${describeContext(heap, target!)}`
      : [];
  });
}
