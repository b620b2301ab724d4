import { instancesOf } from '../../analyses/listing/instances';
import type { Heap } from '../../heap/heap';
import { perDump } from '../../heap/memo';
import type { EdgeId, ObjectId } from '../../index/model';
import { checkpoint, type Task } from '../../index/task';
import { watchersOf } from '../inspectors/watched';
import { Judge } from '../verdicts/judge';
import { patternOfReference, patternOfRoot, patternsOf } from './library-patterns';
import { referenceOf } from './links';

/** A cache lets go by itself, so it seldom explains why something stays. */
const CACHE_FIELDS = [
  'android.util.LruCache#map',
  'com.squareup.picasso.LruCache#map',
  'com.bumptech.glide.util.LruCache#cache',
  'coil3.memory.RealStrongMemoryCache$InternalValue#image',
  'com.bumptech.glide.load.engine.bitmap_recycle.GroupedLinkedMap$LinkedEntry#values',
];

/** The references that own what they lead to. A path that ends in `[]` owns an array's elements. */
const OWNERS = [
  'android.view.ViewGroup#mChildren[]',
  'android.app.Activity#mDecor',
  'android.app.Dialog#mDecor',
  'android.app.ActivityThread$ActivityClientRecord#activity',
  'androidx.compose.ui.node.LayoutNode#_foldedChildren.vector.content[]',
  'androidx.compose.ui.platform.AndroidComposeView#root',
  'androidx.compose.ui.node.NodeChain#head',
  'androidx.compose.ui.Modifier$Node#child',
  'dagger.internal.DoubleCheck#instance',
  'dev.zacsweers.metro.internal.BaseDoubleCheck#_value',
];

const classOfPath = (path: string) => path.split('#')[0];

/** The edges that a chain takes only when it must, beyond those that the index marks: caches, library leaks and non-owners. */
export const lastResortsOf = perDump(async (heap: Heap, task: Task): Promise<Set<EdgeId>> => {
  const { index, classes } = heap;
  const edges = new Set<EdgeId>();
  const patterns = patternsOf(heap);
  const sources = [
    ...(await instancesOf(
      heap,
      [...CACHE_FIELDS.map(classOfPath), ...patterns.map(({ className }) => className)],
      task,
    )),
    ...patterns
      .flatMap(({ kind, className }) => (kind === 'static' ? classes.named(className) : []))
      .map(({ object }) => object),
  ];
  for (const source of sources) {
    await checkpoint(task);
    const isLibraryRoot = patternOfRoot(heap, source);
    for (const edge of index.edgesOf(source)) {
      const reference = referenceOf(heap, source, edge);
      const isCache = CACHE_FIELDS.includes(`${reference.owner}#${reference.name}`);
      if (isLibraryRoot || isCache || patternOfReference(heap, source, reference)) edges.add(edge.id);
    }
  }

  // A watcher says only that an object was watched.
  for (const watcher of (await watchersOf(heap, task)).values())
    for (const { id } of index.edgesOf(watcher)) edges.add(id);

  for (const [owned, owners] of await ownersOf(heap, task)) {
    await checkpoint(task);
    const referrers = index.referrersOf(owned);
    for (let place = 0; place < referrers.count; place++) {
      const source = referrers.at(place);
      if (!owners.includes(source)) for (const { id } of index.edgesBetween(source, owned)) edges.add(id);
    }
  }
  return edges;
});

/** The source of each owning edge, by what it owns. Something STUCK has no rightful owner, so all its holders count. */
async function ownersOf(heap: Heap, task: Task): Promise<Map<ObjectId, ObjectId[]>> {
  const { index, reader } = heap;
  const judge = await Judge.of(heap, [], task);
  const owners = new Map<ObjectId, ObjectId[]>();
  for (const owner of await instancesOf(heap, OWNERS.map(classOfPath), task)) {
    await checkpoint(task);
    for (const path of OWNERS.filter((each) => heap.classes.isA(owner, classOfPath(each)))) {
      const end = reader.follow(owner, path.replace('[]', ''));
      if (end === undefined) continue;
      const [source, targets] = path.endsWith('[]') ? [end, [...reader.targetsOf(end)]] : [owner, [end]];
      for (const owned of targets) {
        // A bare Object is the sentinel of a singleton that has not been made yet.
        if (
          heap.classes.of(owned).name === 'java.lang.Object' ||
          index.strengthOf(source) !== index.strengthOf(owned)
        )
          continue;
        if (judge.verdictOn(owned).verdict !== 'STUCK')
          owners.set(owned, [...(owners.get(owned) ?? []), source]);
      }
    }
  }
  return owners;
}
