import { readStrings } from '../../heap/bulk-strings';
import type { Heap } from '../../heap/heap';
import { HIDDEN, MASKED } from '../../heap/obj';
import { ObjectSet } from '../../heap/object-set';
import { bytesPerCharacter, STRING, type TextSpan } from '../../heap/strings';
import { checkpoint, type Task } from '../../index/task';
import { HolderKeys, type Holder } from '../holders/holder-keys';
import { instancesOf } from '../listing/instances';
import { pageOf, type Paging } from '../listing/paging';
import { stagesOf } from '../../index/stages';
import {
  duplicatesAmong,
  Fingerprints,
  onlyReachable,
  type DuplicateGroup,
  type Duplicates,
} from './duplicates';

export interface DuplicateString {
  /** Its start. */
  text: string;
  textLength?: number;
  count: number;
  /** What keeping one copy would save. */
  wastedBytes: number;
  /** Of one copy. */
  address: string;
  /** The fields that hold the most copies. */
  holders: (Holder & { count: number })[];
}

export interface DuplicateStrings {
  /** Texts that occur more than once, and their copies beyond the first. */
  duplicatedTexts: number;
  extraCopies: number;
  wastedBytes: number;
  byHolder: Duplicates['byHolder'];
  /** Rows that can be paged through: the 10,000 that waste the most, if there are more. */
  total: number;
  rows: DuplicateString[];
}

export async function duplicateStrings(heap: Heap, paging: Paging, task: Task): Promise<DuplicateStrings> {
  const { groupCount, copies, wastedBytes, byHolder, groups } = await heap.cached('duplicate strings', () =>
    find(heap, task),
  );
  const rows: DuplicateString[] = [];
  for (const group of pageOf(groups, paging)) {
    rows.push(rowOf(heap, group));
    await checkpoint(task);
  }
  return {
    duplicatedTexts: groupCount,
    extraCopies: copies,
    wastedBytes,
    byHolder,
    total: groups.length,
    rows,
  };
}

async function find(heap: Heap, task: Task): Promise<Duplicates> {
  const { index, reader } = heap;
  reader.requireFile();
  const [holding, reading, grouping] = stagesOf(task, 2, 7, 1);
  const holderKeys = new HolderKeys(heap);
  const all = await instancesOf(heap, [STRING], { signal: task.signal });
  const [strings, keys] = onlyReachable(all, await holderKeys.of(all, holding));
  const prints = new Fingerprints(strings);
  const stringBytes = strings.length > 0 ? index.shallowBytesOf(strings[0]) : 0;
  const charged = new ObjectSet(index.summary.objectCount);
  const take = (bytes: Uint8Array, { array, encoding, start, length }: TextSpan, place: number) => {
    const width = bytesPerCharacter(encoding);
    prints.take(place, bytes, start * width, (start + length) * width, width);
    // A shared array is charged to one of its strings. Part of a larger array frees none of it.
    const ownsArray = length * width === bytes.length && charged.add(array);
    prints.bytes[place] = stringBytes + (ownsArray ? index.shallowBytesOf(array) : 0);
  };
  await readStrings(reader, strings, take, reading);
  return duplicatesAmong(heap, prints, holderKeys, keys, grouping);
}

function rowOf(heap: Heap, { count, wastedBytes, holders }: DuplicateGroup): DuplicateString {
  // A copy in a harmless field must not give away what the copy in `password` reads.
  const examples = heap.visibility === 'masked' ? holders : holders.slice(0, 1);
  const summaries = examples.map(({ example }) => heap.values.summaryOf(example));
  const { text = HIDDEN, textLength } = summaries.find((summary) => summary.text === MASKED) ?? summaries[0];
  return {
    text,
    textLength,
    count,
    wastedBytes,
    address: heap.addressOf(holders[0].example),
    holders: holders.map(({ example, ...holder }) => holder),
  };
}
