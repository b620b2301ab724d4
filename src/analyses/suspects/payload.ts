import type { Heap } from '../../heap/heap';
import { isPlatform } from '../../heap/platform-classes';
import type { Task } from '../../index/task';
import { crowdsBelow } from '../dominators/family';
import type { DominatorView, Spot } from '../dominators/view';
import type { Crowd } from '../dominators/walk';
import { isPlumbing } from '../holders/plumbing';
import type { Content } from './accumulation';

/** Enough to see through a queue's nodes, a task, its adapter and a lambda. */
const LEVELS = 7;
const LEAST_SHARE = 0.1;

/** That a queue is full of `FutureTask` objects, or a heap of threads, does not say what they carry. */
export const isWrapper = (className: string): boolean =>
  isPlatform(className) && !/\[\]$|^java\.lang\.(?:String|Class)$/.test(className);

/**
 * What has more than half of the bytes under a spot: the program's own objects, or else a lambda, which names the class
 * that made it, or else strings or arrays.
 */
export async function payloadOf(
  { classes }: Heap,
  view: DominatorView,
  spot: Spot,
  bytes: number,
  task: Task,
): Promise<Content | undefined> {
  const line: Crowd[] = [];
  let crowd = (await crowdsBelow(view, spot, LEVELS, LEAST_SHARE, task)).at(0);
  for (; crowd && crowd.bytes > bytes / 2; crowd = crowd.children.at(0)) line.push(crowd);
  const recordOf = ({ group }: Crowd) => classes.all[group];
  const own = line.filter((each) => !isPlatform(recordOf(each).name));
  const found =
    own.find((each) => !isPlumbing(recordOf(each))) ??
    own.at(0) ??
    line.find((each) => /^java\.lang\.String$|^[a-z]+\[\]$/.test(recordOf(each).name));
  return (
    found && {
      className: recordOf(found).name,
      objects: found.members + found.nested,
      retainedBytes: found.bytes,
    }
  );
}
