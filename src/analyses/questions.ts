import type { Heap } from '../heap/heap';
import type { Task } from '../index/task';
import { leakQuestions } from '../leaks/questions';
import { sqlTable, sqlTables } from '../sql/schema';
import { arrayContents } from './objects/array-contents';
import { chain } from './retention/chain';
import { classesNamed } from './classes/classes-named';
import { classesWithoutInstances } from './classes/classes-without-instances';
import { collectionContents } from './objects/collection-contents';
import { describeObject } from './objects/describe-object';
import { dominatorMap } from './dominators/map';
import { dominatorPath } from './dominators/path';
import { dominatorTree } from './dominators/tree';
import { findObjects } from './objects/find-objects';
import { histogram } from './classes/histogram';
import { maskQuotes } from './mask-quotes';
import { objects } from './objects/objects';
import { overview } from './overview';
import { references } from './objects/references';
import { duplicateStrings } from './waste/duplicate-strings';
import { growthProfile, liveClasses } from './growth/growth-profile';
import { immediateDominators } from './retention/immediate-dominators';
import { inspections, runInspection } from './inspections/run-inspection';
import { leakSuspects } from './suspects/leak-suspects';
import { listThreads } from './list-threads';
import { offHeap } from './off-heap';
import { outOfMemory } from './out-of-memory';
import { retainedSet } from './retention/retained-set';
import { wastefulCollections } from './waste/wasteful-collections';

type Question<Args, Answer> = (heap: Heap, args: Args, task: Task) => Answer | Promise<Answer>;

/** Everything that can be asked of a dump. Arguments and answers cross from a worker, so they are plain data. */
const questions = {
  ...leakQuestions,
  arrayContents,
  chain,
  classesNamed,
  classesWithoutInstances,
  collectionContents,
  describeObject,
  dominatorMap,
  dominatorPath,
  dominatorTree,
  duplicateStrings,
  findObjects,
  growthProfile,
  liveClasses,
  histogram,
  immediateDominators,
  inspections,
  leakSuspects,
  listThreads,
  maskQuotes,
  objects,
  offHeap,
  outOfMemory,
  overview,
  references,
  sqlTable,
  sqlTables,
  retainedSet,
  runInspection,
  wastefulCollections,
};

type Questions = typeof questions;
export type QuestionName = keyof Questions;
export type ArgsOf<Name extends QuestionName> =
  Parameters<Questions[Name]> extends [Heap, infer Args, ...unknown[]] ? Args : object;
export type AnswerOf<Name extends QuestionName> = Awaited<ReturnType<Questions[Name]>>;

export async function answer<Name extends QuestionName>(
  heap: Heap,
  name: Name,
  args: ArgsOf<Name>,
  task: Task = {},
): Promise<AnswerOf<Name>> {
  const question = questions[name] as unknown as Question<ArgsOf<Name>, AnswerOf<Name>>;
  return await question(heap, args, task);
}
