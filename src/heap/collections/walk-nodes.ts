import type { ObjectId } from '../../index/model';
import type { ObjectReader } from '../object-reader';
import { ObjectSet } from '../object-set';
import type { Entry } from './collection';
import type { NodeFields, NodeLayout, Path } from './layout';

// Both walks remember their nodes, because a race on a hash map really does tie its chains into circles.

export function* nodeEntries(reader: ObjectReader, layout: NodeLayout, starts: ObjectId[]): Generator<Entry> {
  const seen = new ObjectSet(reader.index.summary.objectCount);
  const tables: Iterator<ObjectId>[] = [starts.values()];
  while (tables.length > 0) {
    const first = tables.at(-1)!.next();
    if (first.done) tables.pop();
    let node = first.done ? undefined : first.value;
    for (; node !== undefined && seen.add(node); node = firstOf(reader, node, layout.next ?? [])) {
      if (reader.isArray(node)) {
        tables.push(reader.targetsOf(node));
      } else if (!(layout.sentinel && node === starts[0])) {
        const entry = entryOf(reader, layout, node);
        // Some queues mark a removed node by making it its own element.
        const removed = entry.key === null || entry.value === null || entry.value === node;
        if (!(layout.noNulls && removed)) yield entry;
      }
    }
  }
}

export function* treeEntries(
  reader: ObjectReader,
  fields: NodeFields,
  root: ObjectId | undefined,
): Generator<Entry> {
  const seen = new ObjectSet(reader.index.summary.objectCount);
  const above: ObjectId[] = [];
  for (let node = root; ; node = reader.reference(node, 'right')) {
    for (; node !== undefined && seen.add(node); node = reader.reference(node, 'left')) above.push(node);
    node = above.pop();
    if (node === undefined) return;
    yield entryOf(reader, fields, node);
  }
}

export function entryOf(reader: ObjectReader, { key, value }: NodeFields, node: ObjectId): Entry {
  return { key: key && (firstOf(reader, node, key) ?? null), value: firstOf(reader, node, value) ?? null };
}

function firstOf(reader: ObjectReader, node: ObjectId, paths: Path[]): ObjectId | undefined {
  for (const path of paths) {
    const target = path.includes('.') ? reader.follow(node, path) : reader.reference(node, path);
    if (target !== undefined) return target;
  }
  return undefined;
}
