import { expect, test } from 'vitest';
import { instancesOf } from '../../src/analyses/listing/instances';
import { readStrings } from '../../src/heap/bulk-strings';
import { fileOrderOf } from '../../src/heap/file-order';
import { Heap } from '../../src/heap/heap';
import { bytesPerCharacter, decodeText, readText, STRING, textSpanOf } from '../../src/heap/strings';
import { HprofBuilder } from '../support/hprof-builder';
import { openIndex, sourceOf } from '../support/open-dump';
import { seededRandom } from '../support/random';

test.each([1, 2, 3])('offsets come out as a plain sort gives them, past 4 GiB too: seed %i', async (seed) => {
  const random = seededRandom(seed);
  const crowds = Array.from({ length: 12 }, () => random.below(2 ** 20) * 2 ** 14);
  const offsetByObject = Array.from({ length: 3000 }, () =>
    random.below(10) ? random.pick(crowds) + random.below(2 ** random.below(24)) : undefined,
  );
  const objects = Uint32Array.from({ length: 9000 }, () => random.below(offsetByObject.length));
  const index = { valuesOffsetOf: (object) => offsetByObject[object] };
  const { offsets, places } = await fileOrderOf(index, objects, 2 ** 35, {});

  const offsetAt = (place) => offsetByObject[objects[place]];
  const expected = [...objects.keys()]
    .filter((place) => offsetAt(place) !== undefined)
    .sort((a, b) => offsetAt(a) - offsetAt(b));
  expect([...places]).toEqual(expected);
  expect([...offsets]).toEqual(expected.map(offsetAt));
});

const CASES = ['jdk6', 'jdk17'].flatMap((runtime) => [
  { runtime, room: undefined, passes: 1 },
  { runtime, room: 200, passes: 2 },
]);

test.each(CASES)('strings in any order read as they do one by one: %o', async ({ runtime, room, passes }) => {
  const random = seededRandom(7);
  const dump = new HprofBuilder({ runtime, shuffle: 11 });
  const texts = Array.from({ length: 600 }, (_, i) => random.pick(['a', 'é', '客']).repeat(i % 40) + i);
  dump.root(dump.array(['', ...texts].map((text) => dump.string(text))));
  const bytes = dump.bytes();
  const source = sourceOf(bytes, 512);
  let streams = 0;
  const counted = { ...source, stream: (start, end) => (streams++, source.stream(start, end)) };
  const heap = new Heap(await openIndex(bytes), counted);
  const strings = await instancesOf(heap, [STRING], {});

  const read = [];
  const visit = (content, { encoding, start, length }, place) => {
    const width = bytesPerCharacter(encoding);
    read.push([place, decodeText(content.slice(start * width, (start + length) * width), encoding)]);
  };
  await readStrings(heap.reader, strings, visit, {}, room);
  expect(streams).toBe(passes);
  expect(read.sort(([a], [b]) => a - b)).toEqual(
    [...strings].map((string, place) => [place, readText(heap.reader, textSpanOf(heap.reader, string))]),
  );
  expect(read.map(([, text]) => text)).toEqual(expect.arrayContaining(texts));
});
