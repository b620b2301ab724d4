import { expect, test } from 'vitest';
import { answer } from '../../src/analyses/questions';
import { Heap } from '../../src/heap/heap';
import { parseMapping } from '../../src/heap/mapping';
import { MASKED } from '../../src/heap/obj';
import { stackOf } from '../../src/heap/threads';
import { HprofBuilder } from '../support/hprof-builder';
import { openHeap } from '../support/open-dump';
import { chainTo } from '../support/asking';

const MAPPING = `# compiler: R8
shop.Registry -> a.a:
# {"id":"sourceFile","fileName":"Registry.kt"}
    shop.Größe[] sizes -> a
    1:3:void shop.Util.check(int):40:42 -> b
    1:3:void add(shop.Größe):17 -> b
    4:9:void remove():60:65 -> b
    void clear() -> c
shop.Größe -> a.b:
    java.lang.String password -> a
    int count -> b
`;

async function obfuscated(mapping) {
  const dump = new HprofBuilder();
  const size = dump.instance('a.b', { a: 'hunter2', b: 3 });
  dump.class('a.a', { statics: { a: dump.array([size], 'a.b') } });
  dump.thread('main', ['a.a.b(SourceFile:2)', 'a.a.b(SourceFile:5)', 'a.a.c(Native Method)']);
  const { index, file } = await openHeap(dump);
  return { heap: new Heap(index, file, parseMapping(mapping)), size };
}

test.each([MAPPING, `\ufeff${MAPPING.replaceAll('\n', '\r\n')}`])(
  'restores names before anything reads them',
  async (text) => {
    const { heap, size } = await obfuscated(text);
    expect(heap.warnings).toEqual([]);
    expect(await chainTo(heap, size.hex)).toEqual(['Registry.sizes', 'Größe[0]']);
    const { rows } = await answer(heap, 'histogram', { filter: 'größe', sortBy: 'name' });
    expect(rows.map((row) => row.className)).toEqual(['shop.Größe', 'shop.Größe[]']);
    const { fields } = await answer(heap, 'describeObject', { object: size.hex });
    expect(Object.fromEntries(fields.map(({ name, value }) => [name, value.text ?? value]))).toEqual({
      password: MASKED,
      count: 3,
    });
    expect(heap.index.classOf(heap.resolve(size.hex)).name).toBe('a.b');
  },
);

test('restores frames, with what was inlined into them', async () => {
  const { heap } = await obfuscated(MAPPING);
  expect(stackOf(heap, heap.index.threads[0]).frames.map(({ text }) => text)).toEqual([
    'shop.Util.check(Util.java:41)',
    'shop.Registry.add(Registry.kt:17)',
    'shop.Registry.remove(Registry.kt:61)',
    'shop.Registry.clear(Native Method)',
  ]);
});

test.each([
  ['another build’s', MAPPING.replaceAll('-> a\n', '-> z\n'), /does not fit.*2 of the 2/],
  ['another app’s', 'other.Thing -> x.y:\n', /renames none/],
])('%s mapping is reported and not applied', async (_, text, warning) => {
  const { heap, size } = await obfuscated(text);
  expect((await answer(heap, 'overview', {})).warnings).toEqual([expect.stringMatching(warning)]);
  expect(heap.obj(heap.resolve(size.hex)).className).toBe('a.b');
});

test('other text is refused, naming the line', () => {
  expect(() => parseMapping('# nothing\n')).toThrow(/no classes/);
  expect(() => parseMapping('a.B -> a:\n\nDear reader')).toThrow(/line 3/);
});
