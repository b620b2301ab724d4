import { expect, it } from 'vitest';
import { gunzipFragments } from '../../src/bytes/archives/gzip-fragments';
import { Inflater } from '../../src/bytes/archives/inflater';
import { joinFragments } from '../../src/bytes/fragments';
import { MemorySource } from '../../src/bytes/sources/memory-source';
import { gzipInMembers } from '../support/files';

const record = (length, fill) => [0x1c, 0, 0, 0, 0, 0, 0, 0, length, ...Array(length).fill(fill)];

async function gunzipped(files) {
  const [chunks, warnings] = [[], []];
  const packed = files.map(({ name, bytes }) => ({
    name,
    bytes: new MemorySource(gzipInMembers(bytes.read(0, bytes.size), 40_000)),
  }));
  const context = { inflaters: [new Inflater()], warn: (text) => warnings.push(text), onRead() {} };
  for await (const chunk of gunzipFragments(packed, context)) chunks.push(Buffer.from(chunk));
  return { bytes: new MemorySource(Buffer.concat(chunks)), warnings };
}

it.each([joinFragments, gunzipped])(
  'drops the record that a file ends inside, so that the next fragment is still read',
  async (join) => {
    const main = [...Array(31).fill(1), ...Array.from({ length: 900 }, () => record(90, 2)).flat()];
    const [whole, last] = [[...record(4, 7), ...record(2, 8)], record(3, 9)];
    for (const kept of [3, 9, 12]) {
      const cut = record(6, 5).slice(0, kept);
      const contents = {
        heap: [...main, ...cut],
        p0: whole,
        p1: [...record(5, 6), ...cut],
        p2: [],
        p3: last,
      };
      const files = Object.entries(contents).map(([name, bytes]) => ({
        name,
        modified: 0,
        bytes: new MemorySource(Uint8Array.from(bytes)),
      }));
      const { bytes, warnings } = await join(files);
      expect(
        Buffer.from([...main, ...whole, ...record(5, 6), ...last]).equals(bytes.read(0, bytes.size)),
      ).toBe(true);
      expect(warnings).toEqual([
        expect.stringMatching(/heap is cut off.*byte 89,131 on/),
        expect.stringMatching(/p1 is cut off.*byte 14 on/),
      ]);
    }
  },
);

it('fills up a gzipped record that is too long to hold back', async () => {
  const long = Buffer.alloc(9 + (3 << 20), 7);
  long.writeUInt32BE(3 << 20, 5);
  const [header, last] = [Buffer.alloc(31, 1), Buffer.from(record(3, 9))];
  const files = [header, long, long.subarray(0, 500), last].map((bytes, n) => ({
    name: `f${n}`,
    bytes: new MemorySource(bytes),
  }));
  const { bytes, warnings } = await gunzipped(files);
  expect(
    Buffer.concat([header, long, Buffer.from(long).fill(0, 500), last]).equals(bytes.read(0, bytes.size)),
  ).toBe(true);
  expect(warnings).toEqual([expect.stringMatching(/f2 is cut off.*byte 500 on/)]);
});
