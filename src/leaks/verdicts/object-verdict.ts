import type { Heap } from '../../heap/heap';
import type { Task } from '../../index/task';
import { sizeOfBitmap, type BitmapSize } from '../android/pixels';
import { nativeSizesOf } from '../android/native-sizes';
import { Judge } from './judge';
import type { Judgement, WithVerdicts } from '../model';

export interface ObjectVerdict extends Judgement {
  labels: string[];
  /** What Android has allocated outside the Java heap for the object, and for all that it retains. */
  nativeBytes?: number;
  retainedNativeBytes?: number;
  bitmap?: BitmapSize;
}

/** What is known of an object alone, with nothing spread to it along a chain. */
export async function objectVerdict(
  heap: Heap,
  args: { object: string } & WithVerdicts,
  task: Task,
): Promise<ObjectVerdict> {
  const object = heap.resolve(args.object);
  const [judge, native] = [await Judge.of(heap, args.verdicts, task), await nativeSizesOf(heap, task)];
  const [nativeBytes, retainedNativeBytes] = [native.of(object), native.retainedBy(object)];
  const bitmap = heap.visibility === 'none' ? undefined : sizeOfBitmap(heap, object);
  return {
    ...judge.verdictOn(object),
    labels: judge.labelsOf(object),
    ...(retainedNativeBytes > 0 && { nativeBytes, retainedNativeBytes }),
    ...(bitmap && { bitmap }),
  };
}
