import type { Heap } from '../heap/heap';
import type { Task } from '../index/task';
import type { ArrayContents, ArrayContentsArgs } from './array-contents';
import type { Chain, ChainArgs } from './chain';
import type { ClassesNamed, ClassesNamedArgs } from './classes-named';
import type { CollectionContents, CollectionContentsArgs } from './collection-contents';
import type { ObjectDescription } from './describe-object';
import { dominatorMap } from './dominator-map';
import { dominatorPath } from './dominator-path';
import { dominatorTree } from './dominator-tree';
import type { FindObjectsArgs, FoundObjects } from './find-objects';
import type { Histogram, HistogramArgs } from './histogram';
import type { Objects, ObjectsArgs } from './objects';
import type { Overview } from './overview';
import type { References, ReferencesArgs } from './references';

type Question<Args, Answer> = (heap: Heap, args: Args, task: Task) => Answer | Promise<Answer>;

interface Landing {
  arrayContents: Question<ArrayContentsArgs, ArrayContents>;
  chain: Question<ChainArgs, Chain>;
  classesNamed: Question<ClassesNamedArgs, ClassesNamed>;
  collectionContents: Question<CollectionContentsArgs, CollectionContents>;
  describeObject: Question<{ object: string }, ObjectDescription>;
  findObjects: Question<FindObjectsArgs, FoundObjects>;
  histogram: Question<HistogramArgs, Histogram>;
  objects: Question<ObjectsArgs, Objects>;
  overview: Question<object, Overview>;
  references: Question<ReferencesArgs, References>;
}

/** Everything that can be asked of a dump. Arguments and answers cross from a worker, so they are plain data. */
export const questions = {
  ...({} as Landing),
  dominatorMap,
  dominatorPath,
  dominatorTree,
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
