import type { Heap } from '../../heap/heap';
import { restoreFrame } from '../../heap/restore-names';
import { stackOf } from '../../heap/threads';
import type { FrameRecord, ObjectId } from '../../index/model';

export interface FrameRow {
  thread: ObjectId;
  depth: number;
  text: string;
  locals: ObjectId[];
}

const PLACES_BY_LINE: Record<number, string> = { [-2]: 'Compiled Method', [-3]: 'Native Method' };

/** How many `frameRows` there are, without making them. */
export function frameCount({ index, mapping }: Heap): number {
  let count = 0;
  for (const { frames } of index.threads)
    for (const frame of frames) count += restoreFrame(frame, mapping).length;
  return count;
}

export function frameRows(heap: Heap): FrameRow[] {
  return heap.index.threads.flatMap((thread) => {
    const { frames } = stackOf(heap, thread);
    return thread.frames
      .flatMap((frame) => restoreFrame(frame, heap.mapping))
      .map((frame, depth) => ({
        thread: thread.object,
        depth,
        text: textOf(frame),
        locals: frames[depth].locals,
      }));
  });
}

/** As Eclipse MAT writes it, which the plugin's queries match against. */
function textOf({ className, method, signature, sourceFile, line }: FrameRecord): string {
  const place = line > 0 && sourceFile ? `${sourceFile}:${line}` : (PLACES_BY_LINE[line] ?? 'Unknown Source');
  return `at ${className}.${method}${signature} (${place})`;
}
