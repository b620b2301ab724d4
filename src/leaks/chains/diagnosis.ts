import type { Heap } from '../../heap/heap';
import { Trail } from '../../heap/trail';
import type { ObjectId } from '../../index/model';
import type { Task } from '../../index/task';
import { THREAD_LOCAL_ENTRY } from '../inspectors/jdk';
import type { Judge } from '../verdicts/judge';
import { isPlatform } from '../../heap/platform-classes';
import { labelOf, linksAlong, type Collapse, type Link } from './links';
import { shortNameOf, Spread } from './spread';

const MOST_NAMED = 8;

/** Which of a chain's references are suspect, and whether that is down to one. */
export class Diagnosis {
  readonly heap: Heap;
  readonly spread: Spread;
  readonly links: Link[];
  /** From the last EXPECTED object to the first STUCK one. Empty when nothing is STUCK. */
  readonly suspects: Link[];
  readonly faulty: Link | undefined;

  constructor(
    judge: Judge,
    readonly trail: Trail,
    { endsStuck, collapse }: { endsStuck?: boolean; collapse?: Collapse } = {},
  ) {
    const spread = (this.spread = new Spread(judge, trail, endsStuck));
    const { lastExpected, firstStuck } = spread;
    this.heap = judge.heap;
    this.links = linksAlong(judge.heap, trail, spread.landmarks, collapse);
    this.suspects = spread.hasStuck
      ? this.links.filter(({ from, to }) => to > lastExpected && from < firstStuck)
      : [];
    const [only] = this.suspects;
    const isAlone = only && only.from <= lastExpected && only.to >= firstStuck;
    this.faulty =
      isAlone && only.kind !== 'implied' && this.#strengthAt(only.to) === 'strong' ? only : undefined;
  }

  /** Why there is no faulty reference, and what to read next. */
  get unsolved(): string {
    const { spread, suspects, trail } = this;
    const name = (position: number) => nameOf(this.heap, trail.objects[position]);
    const last = trail.length - 1;
    if (!spread.hasStuck) {
      return spread.lastExpected === last
        ? `Nothing on this chain is STUCK, and ${name(last)} is EXPECTED. Choose an object that should be gone, or record STUCK on this one if you have evidence against that.`
        : `Nothing on this chain is STUCK. Read ${name(last)}, and record STUCK if it should be gone.`;
    }
    if (this.#strengthAt(spread.firstStuck) !== 'strong') {
      return `${name(spread.firstStuck)} is held only through a ${this.#strengthAt(spread.firstStuck)} reference, so the collector can free it. Unless something keeps reading that reference, as an endless animation does, nothing is at fault; if so, record STUCK on the reference object.`;
    }
    if (spread.firstStuck === 0) {
      return `Nothing above is EXPECTED: ${name(0)} is STUCK and is itself a GC root, so no reference is at fault. End the thread or release the native reference that holds it; or, if it must stay, record EXPECTED on it and look beneath.`;
    }
    const between = [...(spread.lastExpected < 0 ? [0] : []), ...suspects.slice(0, -1).map(({ to }) => to)];
    // The fault is more often near the bottom, and one EXPECTED there settles everything above it.
    const shown = between.slice(-MOST_NAMED).reverse().map(name).join(', ');
    const list = between.length > MOST_NAMED ? `${shown}, and more above` : shown;
    const stuck = name(spread.firstStuck);
    if (spread.lastExpected < 0) {
      return `Nothing above ${stuck} is EXPECTED. Read these, nearest to it first, and record EXPECTED on the first that belongs in memory: ${list}.`;
    }
    if (between.length > 0) {
      return `UNKNOWN objects lie between ${name(spread.lastExpected)} (EXPECTED) and ${stuck} (STUCK). Read these, nearest to the stuck one first, and record STUCK on each that should be gone until one is EXPECTED: ${list}.`;
    }
    return `EXPECTED meets STUCK at ${labelOf(suspects[0])}, which only the JVM can clear: ${name(spread.lastExpected)} holds ${stuck} for as long as it lives. If it should be gone too, as a thread that a stopped application started should, record STUCK on it.`;
  }

  /** Where the application comes nearest to the faulty reference, as `com.shop.PriceFeed.listeners`. */
  async applicationField(task: Task): Promise<string | undefined> {
    const { heap, trail, faulty } = this;
    if (!faulty) return undefined;
    for (const link of this.links.filter(({ to }) => to <= faulty.to).reverse()) {
      if (isApplications(link)) return `${link.owner}.${link.name}`;
      // The application's part in a thread local is the field that holds its key.
      const source = trail.objects[link.from];
      const key = heap.classes.isA(source, THREAD_LOCAL_ENTRY)
        ? heap.reader.reference(source, 'referent')
        : undefined;
      const holder =
        key === undefined
          ? undefined
          : linksAlong(heap, await Trail.to(heap.index, key, task)).findLast(isApplications);
      if (holder) return `${holder.owner}.${holder.name}`;
    }
    return undefined;
  }

  #strengthAt(position: number) {
    return this.heap.index.strengthOf(this.trail.objects[position]);
  }
}

export const isApplications = ({ kind, owner }: Pick<Link, 'kind' | 'owner'>): boolean =>
  (kind === 'field' || kind === 'static') && !isPlatform(owner);

/** `Session 0x12d368b8`, `class Registry 0x12c00010`. */
export const nameOf = (heap: Heap, object: ObjectId): string =>
  `${heap.index.kindOf(object) === 'class' ? 'class ' : ''}${shortNameOf(heap, object)} ${heap.addressOf(object)}`;
