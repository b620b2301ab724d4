import type { Heap } from '../../heap/heap';
import { rawTextOf } from '../../heap/strings';
import type { ObjectId } from '../../index/model';
import type { Verdict } from '../../investigation/verdicts';

/** What is known of one class and its subclasses. */
export interface Inspector {
  className: string;
  /** The first that holds counts. */
  cases?: Case[];
  /** Makes the instances that it finds STUCK leak candidates: all of them, or those that also pass a clause. */
  finds?: true | Clause;
  /** Healthy programs leave these about for a while, so they give way to any other leak on the same chain. */
  routine?: true;
  /** Paths whose values are shown as labels. */
  shows?: string[];
  /** Labels that take more than a path. Heap values must come through `heap.values`. */
  labels?(heap: Heap, object: ObjectId): string[];
}

/** An UNKNOWN case is shown as a label. Its words are the table's and never the heap's, so any viewer may see them. */
export interface Case {
  verdict: Verdict;
  when: Clause;
  /** In place of the words that the clause would make: `Activity#mDestroyed is true`. */
  because?: string;
}

/**
 * Tests by path, which must all pass. A path is `this`, or field names with dots between; `a|b` is the first of
 * those that exists. A test of a field that does not exist never passes.
 */
export type Clause = Record<string, Test>;

/** Neither is set for a null. Booleans are 0 and 1. */
export interface Reading {
  object?: ObjectId;
  number?: number;
}

export interface Test {
  /** Follows the field's name. */
  says: string;
  passes(reading: Reading, heap: Heap): boolean;
}

const verdictIs =
  (verdict: Verdict) =>
  (when: Clause, because?: string): Case => ({ verdict, when, because });
export const stuck = verdictIs('STUCK');
export const expected = verdictIs('EXPECTED');
export const unknown = verdictIs('UNKNOWN');

export const numberThat = (says: string, passes: (number: number) => boolean): Test => ({
  says,
  passes: ({ number }) => number !== undefined && passes(number),
});

export const objectThat = (says: string, passes: (heap: Heap, object: ObjectId) => boolean): Test => ({
  says,
  passes: ({ object }, heap) => object !== undefined && passes(heap, object),
});

export const TRUE = numberThat('is true', (number) => number !== 0);
export const FALSE = numberThat('is false', (number) => number === 0);
export const SET = objectThat('is set', () => true);
export const NULL: Test = {
  says: 'is null',
  passes: ({ object, number }) => object === undefined && number === undefined,
};
/** The field exists, whatever it holds. */
export const DECLARED: Test = { says: 'exists', passes: () => true };

/** A number that stands for a state. */
export const code = (value: number, name: string) => numberThat(`is ${name}`, (number) => number === value);
export const bit = (mask: number, name: string) =>
  numberThat(`is ${name}`, (number) => (number & mask) !== 0);

/** An enum constant. */
export const constant = (name: string) =>
  objectThat(
    `is ${name}`,
    (heap, object) => rawTextOf(heap.reader, heap.reader.reference(object, 'java.lang.Enum#name')) === name,
  );

export const text = (value: string) =>
  objectThat(`is "${value}"`, (heap, object) => rawTextOf(heap.reader, object) === value);
