import { expect, test } from 'vitest';
import { answer } from '../../src/analyses/questions';
import { HprofBuilder, pointer } from '../support/hprof-builder';
import { openHeap, openIndex } from '../support/open-dump';

test('what a local variable holds is not called garbage in a dump from jhsdb, which has no such roots', async () => {
  const dump = new HprofBuilder({ segmentBytes: 'whole' });
  const buffer = dump.primitives('byte', 10_000);
  const local = dump.instance('app.Batch', { buffer });
  dump.thread('main', ['app.Main.run(Main.java:1)']);
  dump.allRoots = () => dump.roots;
  const index = await openIndex(dump);
  expect(index.summary.byStrength.unreachable.objects).toBe(0);
  expect(index.dominatorOf(index.objectAt(buffer.address)!)).toBe(index.objectAt(local.address));
  expect(index.summary.warnings[0]).toContain('jhsdb');
});

test("GraalVM's real instance sizes are believed", async () => {
  const dump = new HprofBuilder({ unseenBytes: 24, names: 'dotted' });
  const things = Array.from({ length: 200 }, (_, count) =>
    dump.root(dump.instance(`app.Thing${count % 10}`, { count })),
  );
  const index = await openIndex(dump);
  expect(index.shallowBytesOf(index.objectAt(things[0].address)!)).toBe(12 + 24 + 4);
  expect(index.summary.warnings).toEqual([]);
});

test('a string that a sanitizer zeroed, or whose characters are null or absent, keeps its place', async () => {
  const dump = new HprofBuilder();
  const values = [dump.primitives('byte', 8), null, pointer(0x7777770n)];
  const strings = values.map((value) => dump.root(dump.instance('java.lang.String', { value })));
  const heap = await openHeap(dump);
  const described = await answer(heap, 'objects', { addresses: strings.map(({ hex }) => hex) });
  expect(described.map(({ text }) => text)).toEqual(['\0'.repeat(8), undefined, undefined]);
  expect(await answer(heap, 'duplicateStrings', {})).toMatchObject({ rows: [] });
  expect(heap.index.summary.warnings).toEqual([]);
});
