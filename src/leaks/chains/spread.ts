import type { Heap } from '../../heap/heap';
import { simpleName } from '../../heap/obj';
import type { Trail } from '../../heap/trail';
import type { ObjectId } from '../../index/model';
import { withConflicts, type Judge } from '../verdicts/judge';
import type { Judgement } from '../model';

/** Down a list of millions, only this many objects at each end are inspected, and any with a recorded verdict. */
export const READ_AT_EACH_END = 1000;

/** The verdicts along one chain: what holds something EXPECTED is expected, and what something STUCK holds is stuck. */
export class Spread {
  /** Positions in the trail: -1 when nothing is EXPECTED, and the trail's length when nothing is STUCK. */
  readonly lastExpected: number;
  readonly firstStuck: number;
  /** Ascending. */
  readonly #own: [position: number, judgement: Judgement][];

  /** A leak trace is of an object that is known to leak, so `endsStuck` overrules whatever else is said of it. */
  constructor(
    private readonly judge: Judge,
    private readonly trail: Trail,
    endsStuck = false,
  ) {
    const last = trail.length - 1;
    const recorded = [...judge.recorded.keys()].map((object) => trail.objects.indexOf(object));
    const positions = new Set([...endsOf(trail), ...recorded.filter((position) => position >= 0)]);
    this.#own = [...positions]
      .sort((a, b) => a - b)
      .map((position) => {
        const own = judge.verdictOn(trail.objects[position], position === last);
        const forced = endsStuck && position === last && own.verdict !== 'STUCK';
        return [position, forced ? { verdict: 'STUCK', verdictReason: 'This is the leaking object' } : own];
      });
    this.lastExpected = this.#own.findLast(([, { verdict }]) => verdict === 'EXPECTED')?.[0] ?? -1;
    this.firstStuck =
      this.#own.find(([position, { verdict }]) => verdict === 'STUCK' && position > this.lastExpected)?.[0] ??
      trail.length;
  }

  get hasStuck(): boolean {
    return this.firstStuck < this.trail.length;
  }

  /** Where the chain changes its verdict or has one recorded, ascending. */
  get landmarks(): number[] {
    return this.#own
      .filter(
        ([position, { recorded }]) =>
          recorded || position === this.lastExpected || position === this.firstStuck,
      )
      .map(([position]) => position);
  }

  at(position: number): Judgement {
    const own = this.#own.find(([at]) => at === position)?.[1] ?? { verdict: 'UNKNOWN' };
    if (position > this.lastExpected && position < this.firstStuck) return own;
    const verdict = position <= this.lastExpected ? 'EXPECTED' : 'STUCK';
    if (own.verdict === verdict) return own;
    const sources = this.#own.filter(([, judgement]) => judgement.verdict === verdict).map(([at]) => at);
    const source =
      verdict === 'EXPECTED'
        ? sources.find((at) => at > position)!
        : sources.findLast((at) => at < position)!;
    const name = shortNameOf(this.judge.heap, this.trail.objects[source]);
    const reason = `${name}${verdict === 'EXPECTED' ? '↓' : '↑'} is ${verdict}`;
    return { verdict, verdictReason: withConflicts(reason, own.verdictReason ? [own.verdictReason] : []) };
  }
}

export function* endsOf({ length }: Trail): Generator<number> {
  for (let position = 0; position < length; position++) {
    if (position === READ_AT_EACH_END) position = Math.max(position, length - READ_AT_EACH_END);
    yield position;
  }
}

export const qualifiedNameOf = ({ classes }: Heap, object: ObjectId): string =>
  classes.subjectOf(object).name;

export const shortNameOf = (heap: Heap, object: ObjectId): string =>
  simpleName(qualifiedNameOf(heap, object));
