import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { answer } from '../../src/analyses/questions';
import { MASKED } from '../../src/heap/obj';
import { hasPublicDumps, publicDump } from '../support/files';
import { openHeap } from '../support/open-dump';

const files = hasPublicDumps ? readdirSync(publicDump('jvm')) : [];

describe.skipIf(!hasPublicDumps)('public dumps', () => {
  test.each(files.filter((name) => name.endsWith('.expected.json')))(
    'answers equal MAT’s: %s',
    async (file) => {
      const [, stem, snapshot] = /^(.*?)(?:\.dump(\d))?\.expected\.json$/.exec(file);
      const expected = JSON.parse(readFileSync(publicDump(`jvm/${file}`), 'utf8'));
      const path = publicDump(`jvm/${files.find((name) => name.startsWith(`${stem}.hprof`))}`);
      const heap = await openHeap(path, {
        accounting: 'mat',
        visibility: 'masked',
        snapshot: snapshot && Number(snapshot),
      });
      const { reachable, unreachable, classes, classLoaders } = expected;
      expect(await answer(heap, 'overview', {})).toMatchObject({
        reachable,
        unreachable,
        classes,
        classLoaders,
      });
      const { rows } = await answer(heap, 'histogram', { sortBy: 'shallow', limit: 100 });
      for (const row of expected.histogram) expect(rows).toContainEqual(expect.objectContaining(row));
      for (const { address, className, retainedBytes, dominator, text } of expected.sample) {
        const found = await answer(heap, 'describeObject', { object: address });
        expect([found.className, found.retainedBytes, found.dominator?.address ?? null]).toEqual([
          className,
          retainedBytes,
          dominator,
        ]);
        if (text) expect(found.text.slice(0, 60)).toBe(text.slice(0, 60));
        expect((await answer(heap, 'chain', { object: address })).steps.at(-1).address).toBe(address);
      }
    },
  );

  const dumps = [
    ...files.filter((name) => name.includes('.hprof')).map((name) => `jvm/${name}`),
    'android/dialer.android-hprof',
    'android/leak_service_binder.hprof',
  ];

  test.each(dumps)('every collection holds what it says, and few strings are masked: %s', async (path) => {
    const heap = await openHeap(publicDump(path), { visibility: 'masked' });
    const [wrong, unknown, masked] = [[], new Set(), []];
    let [collections, strings] = [0, 0];
    for (let object = 0; object < heap.index.summary.objectCount; object++) {
      const { name } = heap.classes.of(object);
      if (heap.index.strengthOf(object) === 'unreachable') continue;
      if (name === 'java.lang.String' && strings++ < 4000 && heap.obj(object).text === MASKED)
        masked.push(heap.seenWith('all').obj(object).text);
      const collection = heap.collections.open(object);
      if (!collection && /^(?:java|android)\.util\.[\w.]*(?:List|Map|Set|Queue|Deque|Array)$/.test(name))
        unknown.add(name);
      if (collection?.size === undefined) continue;
      collections++;
      if ([...collection.entries()].length !== collection.size)
        wrong.push(`${name} ${heap.addressOf(object)}`);
    }
    expect({ wrong, unknown: [...unknown].filter((name) => !/BitSet|SynchronousQueue/.test(name)) }).toEqual({
      wrong: [],
      unknown: [],
    });
    expect(collections).toBeGreaterThan(20);
    expect(masked.length).toBeLessThan(15);
  });
});
