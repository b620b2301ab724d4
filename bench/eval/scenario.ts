import type { HeapObject, HprofBuilder } from '../../tests/support/hprof-builder';

/** Verdicts to record, by the class of a step on the chain. */
export type Verdicts = Record<string, 'EXPECTED' | 'STUCK'>;

export interface LeakScenario {
  /** The faulty reference, as `conclude` labels it. */
  key: string;
  build(): HprofBuilder;
  /** Leads to the key. */
  solution: Verdicts;
  /** A tempting way to another reference, where the dump would accept one. */
  mistake?: Verdicts;
  /** Files for the client to read, by path. */
  source?: Record<string, string>;
}

/** Nothing leaks, and the answer is the object that the client shows last. */
export interface SizeScenario {
  key?: undefined;
  build(): { dump: HprofBuilder; answers: HeapObject[] };
  /** The class of an object to show. */
  solution: string;
  mistake: string;
  source?: undefined;
}

export type Scenario = LeakScenario | SizeScenario;
