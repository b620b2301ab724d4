import { describe, expect, test } from 'vitest';
import { HolderKeys } from '../../src/analyses/holders/holder-keys';
import { holdingField } from '../../src/analyses/holders/holding-field';
import { answer } from '../../src/analyses/questions';
import { staticAddress } from '../support/asking';
import { SAMPLE } from '../support/files';
import { HprofBuilder } from '../support/hprof-builder';
import { hasJdk, javaDump } from '../support/java';
import { openHeap } from '../support/open-dump';

const SOURCE = `
import java.lang.ref.*;
import java.util.*;
public class Main {
  static class Photo { long[] pixels = new long[100]; }
  static class Logo {}
  static class Album { List<Photo> photos = new LinkedList<>(); Logo logo; }
  static class Frame { Photo photo = new Photo(); }
  static class Closing { protected void finalize() { kept.clear(); } }
  static class Copy {}
  static class Loader extends ClassLoader { Class<?> define(byte[] code) { return defineClass(null, code, 0, code.length); } }
  static final ThreadLocal<byte[]> SCRATCH = new ThreadLocal<>();
  static class Cached extends SoftReference<Object> { Cached() { super(new byte[5000], queue); } }
  static final ReferenceQueue<Object> queue = new ReferenceQueue<>();
  static final List<Object> kept = new ArrayList<>();
  static final List<int[]> tables = new ArrayList<>();
  static Album first;
  public static void main(String[] args) throws Exception {
    Logo shared = new Logo();
    for (int a = 0; a < 10; a++) {
      Album album = first = new Album();
      album.logo = shared;
      for (int p = 0; p < 30; p++) album.photos.add(new Photo());
      kept.add(album);
    }
    shared = null;
    for (int i = 0; i < 7; i++) kept.addAll(List.of(new Frame(), new Closing(), new Cached()));
    Cached done = new Cached();
    done.enqueue();
    byte[] code = Main.class.getResourceAsStream("Main$Copy.class").readAllBytes();
    for (int i = 0; i < 3; i++) kept.add(new Loader().define(code));
    for (int i = 0; i < 40; i++) { tables.add(new int[10_000]); tables.get(i)[9_999] = i % 2 + 1; }
    SCRATCH.set(new byte[70_000]);
    System.setProperty("shop.region", "north");
    Dump.now();
  }
}`;
const PHOTO = 16 + 816;

describe.skipIf(!hasJdk)('in a real JVM dump', () => {
  const opened = hasJdk && javaDump(SOURCE).then((path) => openHeap(path));
  const ask = async (question, args) => answer(await opened, question, args);
  const inspect = async (name, filter?) => (await ask('runInspection', { name, filter, limit: 5000 })).rows;

  test('immediate dominators look past the JDK, unless told not to', async () => {
    expect((await ask('immediateDominators', { className: 'Main$Photo' })).rows).toMatchObject([
      {
        className: 'Main$Album',
        dominators: 10,
        objects: 300,
        shallowBytes: 300 * 16,
        retainedBytes: 300 * PHOTO,
      },
      { className: 'Main$Frame', dominators: 7, objects: 7, retainedBytes: 7 * PHOTO },
    ]);
    const [direct] = (await ask('immediateDominators', { className: 'Main$Photo', skip: '' })).rows;
    expect(direct).toMatchObject({ className: 'java.util.LinkedList$Node', dominators: 300 });
    const object = staticAddress(await opened, 'first');
    expect((await ask('immediateDominators', { object })).rows).toMatchObject([
      { className: 'Main', isStatic: true },
    ]);
  });

  test('a retained set has what the objects hold together, and none of them alone', async () => {
    const countsOf = ({ rows }) =>
      Object.fromEntries(rows.map(({ className, objects }) => [className, objects]));
    const each = (albums) => ({
      Main$Album: albums,
      'java.util.LinkedList': albums,
      'java.util.LinkedList$Node': 30 * albums,
      Main$Photo: 30 * albums,
      'long[]': 30 * albums,
    });
    const heap = await opened;
    const object = staticAddress(heap, 'first');
    const one = await ask('retainedSet', { object });
    expect(countsOf(one)).toEqual(each(1));
    expect(one.retainedBytes).toBe(heap.obj(heap.resolve(object)).retainedBytes);
    expect(countsOf(await ask('retainedSet', { className: 'Main$Album' }))).toEqual({
      ...each(10),
      Main$Logo: 1,
    });
  });

  test('a choice that is unclear or matches nothing is refused', async () => {
    await expect(ask('retainedSet', {})).rejects.toThrow(/either a className or an object/);
    await expect(ask('immediateDominators', { className: 'NoSuchThing' })).rejects.toThrow(
      /No class .* "NoSuchThing"/,
    );
    await expect(ask('runInspection', { name: 'constructor' })).rejects.toThrow(
      /The inspections are: top_consumers/,
    );
  });

  test('every inspection finds what was put there', async () => {
    expect(await inspect('top_consumers', 'Main.tables')).toMatchObject([
      { by: 'field', objects: 42, retainedBytes: expect.closeTo(40 * 40_016, -3) },
    ]);
    expect(await inspect('class_loaders', 'Main$Loader')).toMatchObject(
      Array(3).fill({ classes: 1, instances: 0 }),
    );
    expect(await inspect('duplicate_classes')).toMatchObject([{ className: 'Main$Copy', copies: 3 }]);
    expect(await inspect('gc_roots', 'system class')).toContainEqual(
      expect.objectContaining({ className: 'java.lang.Class' }),
    );
    expect(await inspect('system_properties', 'shop.')).toEqual([{ key: 'shop.region', value: 'north' }]);
    expect(await inspect('reference_queues', 'Main$Cached')).toMatchObject([
      { references: 8, cleared: 1, queued: 1, onlyKeeper: 7, keptBytes: 7 * 5016 },
    ]);
    expect(await inspect('finalizer_queue', 'Main$')).toMatchObject([
      { className: 'Main$Closing', objects: 7, waiting: 0 },
    ]);
    expect((await inspect('thread_locals'))[0]).toMatchObject({
      thread: { preview: 'main' },
      threadLocal: 'Main.SCRATCH',
      value: { length: 70_000 },
    });
    expect(await inspect('duplicate_arrays', 'Main.tables')).toMatchObject(
      Array(2).fill({ count: 20, wastedBytes: 19 * 40_016 }),
    );
    expect(await inspect('bitmaps')).toEqual([]);
  });
});

test('an object that only its finalizer keeps is waiting', async () => {
  const dump = new HprofBuilder();
  dump.root(
    dump.reference('finalizer', dump.instance('app.Socket', { buffer: dump.primitives('byte', 1000) })),
    'JNI global',
  );
  const { rows } = await answer(await openHeap(dump), 'runInspection', { name: 'finalizer_queue' });
  expect(rows).toMatchObject([{ className: 'app.Socket', waiting: 1, waitingBytes: 16 + 1016 }]);
});

test('the kernel names the same field for every object as a plain climb does', async () => {
  const heap = await openHeap(SAMPLE);
  const holderKeys = new HolderKeys(heap);
  const objects = Uint32Array.from({ length: heap.index.summary.objectCount }, (_, object) => object);
  const keys = await holderKeys.of(objects, {});
  const differing = [...objects].filter((object) => {
    const field = heap.index.kindOf(object) === 'class' ? undefined : holdingField(heap, object)?.field;
    const { holder, holderClass } = holderKeys.name(keys[object]);
    return field?.replace(/\+0x\w+/, '') !== (holderClass && holder);
  });
  expect(differing).toEqual([]);
});

test('a field past the 250th is named too', async () => {
  const dump = new HprofBuilder();
  const fields = Object.fromEntries(
    Array.from({ length: 300 }, (_, n) => [`f${n}`, dump.string(n === 280 || n === 290 ? 'twice' : `${n}`)]),
  );
  dump.class('app.Main', { statics: { wide: dump.instance('app.Wide', fields) } });
  const { rows } = await answer(await openHeap(dump), 'duplicateStrings', {});
  expect(rows[0].holders.map(({ holder }) => holder).sort()).toEqual(['Wide.f280', 'Wide.f290']);
});

test.each([
  ['duplicateStrings', {}],
  ['wastefulCollections', {}],
  ['growthProfile', {}],
  ['retainedSet', { className: 'Session' }],
  ['immediateDominators', { className: 'String' }],
  ['runInspection', { name: 'duplicate_arrays' }],
])('%s stops when it is cancelled, and answers the next time', async (question, args) => {
  const heap = await openHeap(SAMPLE);
  const stopping = new AbortController();
  const cancelled = answer(heap, question, args, { signal: stopping.signal });
  stopping.abort();
  await expect(cancelled).rejects.toThrow(/abort/i);
  expect(await answer(heap, question, args)).toEqual(await answer(await openHeap(SAMPLE), question, args));
});
