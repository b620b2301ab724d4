import type { Chain, ChainStep } from '../analyses/retention/chain';
import type { Obj } from '../heap/obj';
import type { RecordedVerdict, Verdict } from '../investigation/verdicts';

/** The worker keeps no records, so every question about verdicts is told them. */
export interface WithVerdicts {
  verdicts?: RecordedVerdict[];
}

export interface Judgement {
  verdict: Verdict;
  /** Absent when nothing is known. */
  verdictReason?: string;
  /** A person or an agent set it. */
  recorded?: true;
}

export interface JudgedStep extends ChainStep, Judgement {
  /** What inspectors know beside the verdict. */
  labels?: string[];
  /** The reference into this step lies between the last EXPECTED object and the first STUCK one. */
  suspect?: true;
  /** It is the only such reference. */
  faulty?: true;
}

export interface JudgedChain extends Chain {
  /** The one reference that goes from EXPECTED straight to STUCK: `Holder.activity`, `ArrayList[x]`. */
  faultyReference?: string;
  /** Where the application comes into it, qualified: `com.shop.PriceFeed.listeners`. */
  applicationField?: string;
  /** Without a faulty reference: why not, and which objects to read next. */
  unsolved?: string;
  steps: JudgedStep[];
}

/** Only the first two are leaks. The collector takes what the others hold when it needs to. */
export const SECTIONS = [
  'APPLICATION',
  'LIBRARY',
  'SOFT',
  'WEAK',
  'FINALIZER',
  'PHANTOM',
  'UNREACHABLE',
] as const;
export type Section = (typeof SECTIONS)[number];

/** Objects that should be gone and are held in the same way. */
export interface Leak {
  /** The suspect references, top down. */
  name: string;
  section: Section;
  isOnTheWayOut: boolean;
  /** LeakCanary's SHA-1, which recorded verdicts do not change. */
  fingerprint: string;
  /** By the highest STUCK object that dominates each of its objects. */
  retainedBytes: number;
  retainedNativeBytes?: number;
  /** Why the largest object should be gone. */
  why: string;
  faultyReference?: string;
  applicationField?: string;
  /** For a library leak, what is known of it. */
  cause?: string;
  objectCount: number;
  /** The largest few. */
  objects: Obj[];
}

export interface Leaks {
  /** What was found and what to do next, in a sentence or two. */
  summary: string;
  /** How many groups each section has. */
  sections: Record<Section, number>;
  /** By section, then largest first. */
  leaks: Leak[];
  /** Inspectors that could not run, and why. */
  notRun?: string;
}
