import type { Accounting, AndroidHeap, ObjectLayout, Strength, Tally } from '../index/model';

export interface Overview {
  reachable: Tally;
  unreachable: Tally;
  /** Reachable ones. */
  classes: number;
  classLoaders: number;
  gcRoots: number;
  threads: number;
  warnings: string[];
  /** `description` reads `OpenJDK 64-Bit Server VM 17.0.9`. Without the file, the version is a range told from the classes. */
  runtime: { kind: 'jvm' | 'android'; description: string; version?: string };
  layout: ObjectLayout;
  byStrength: Record<Strength, Tally>;
  byAndroidHeap?: Partial<Record<AndroidHeap, Tally>>;
  accounting: Accounting;
  format: string;
  idSize: number;
  /** ISO 8601. */
  takenAt: string;
  snapshot: number;
  snapshots: number;
}
