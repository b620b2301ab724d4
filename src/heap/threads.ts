import type { FrameRecord, ObjectId, ThreadRecord } from '../index/model';
import type { Heap } from './heap';
import { restoreFrame } from './restore-names';

export interface StackFrame {
  /** As a stack trace prints it: `java.lang.Thread.sleep(Native Method)`. */
  text: string;
  locals: ObjectId[];
}

export interface Stack {
  /** Top first, with the mapping's names. */
  frames: StackFrame[];
  /** What the thread holds from no particular frame. */
  otherLocals: ObjectId[];
}

/** Undefined without the file, and under `none`. */
export function nameOfThread(heap: Heap, thread: ObjectId): string | undefined {
  return heap.values.labelOf(thread);
}

export function stackOf(heap: Heap, { frames, locals }: ThreadRecord): Stack {
  const localsByFrame = frames.map(() => new Set<ObjectId>());
  const others = new Set<ObjectId>();
  for (const { object, frame } of locals) (localsByFrame[frame] ?? others).add(object);
  return {
    // The locals belong to the method that the others were inlined into, which comes last.
    frames: frames.flatMap((frame, place) =>
      restoreFrame(frame, heap.mapping).map((restored, depth, all) => ({
        text: frameText(restored),
        locals: depth === all.length - 1 ? [...localsByFrame[place]] : [],
      })),
    ),
    otherLocals: [...others],
  };
}

const NATIVE_LINE = -3;

function frameText({ className, method, sourceFile, line }: FrameRecord): string {
  const source =
    line === NATIVE_LINE ? 'Native Method' : (sourceFile ?? 'Unknown Source') + (line > 0 ? `:${line}` : '');
  return `${className}.${method}(${source})`;
}

/** The innermost frame of the thread that holds the object. */
export function frameHolding(heap: Heap, thread: ObjectId, local: ObjectId): string | undefined {
  return framesFromHolder(heap, thread, local).at(0);
}

/** That frame, and then its callers. */
export function framesFromHolder(heap: Heap, thread: ObjectId, local: ObjectId): string[] {
  const record = heap.index.threads.find(({ object }) => object === thread);
  const frames = record ? stackOf(heap, record).frames : [];
  const holder = frames.findIndex(({ locals }) => locals.includes(local));
  return holder < 0 ? [] : frames.slice(holder).map(({ text }) => text);
}
