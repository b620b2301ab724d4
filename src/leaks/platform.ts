import type { Heap } from '../heap/heap';
import { readText, textSpanOf } from '../heap/strings';
import type { ObjectId } from '../index/model';

/** By its classes too, because `hprof-conv` relabels an Android dump as a JVM's. */
export const isAndroid = ({ index, classes }: Heap): boolean =>
  index.summary.android || classes.named('android.os.Build').length > 0;

/** Longer than any name that a table compares with. */
const LONGEST_NAME = 100;

/** The start of a string, past the gate: for decisions only. */
export function rawTextOf({ reader }: Heap, string: ObjectId | undefined): string | undefined {
  const span = string === undefined || !reader.file ? undefined : textSpanOf(reader, string);
  return span && readText(reader, span, 0, LONGEST_NAME);
}
