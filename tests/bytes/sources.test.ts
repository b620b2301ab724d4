import { utimesSync, writeFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { BlobSource } from '../../src/bytes/sources/browser-source';
import { readRuns } from '../../src/bytes/bulk-reader';
import { fingerprintOf, identityOf } from '../../src/bytes/fingerprint';
import { JoinedSource } from '../../src/bytes/sources/joined-source';
import { MemorySource } from '../../src/bytes/sources/memory-source';
import { NodeSource } from '../../src/bytes/sources/node-source';
import { PageCache } from '../../src/bytes/page-cache';
import { readRange, windowOn } from '../../src/bytes/ranges';
import { temporaryFile, temporaryFolder } from '../support/files';
import { sourceOf } from '../support/open-dump';
import { seededRandom } from '../support/random';

const patterned = (length) =>
  Uint8Array.from({ length }, (_, at) => (at * 31 + (at >> 8) * 7 + (at >> 16)) % 251);
const same = (a, b) => Buffer.compare(a, b) === 0;

function counted(source) {
  const cost = { requests: 0, bytes: 0 };
  const charge = (bytes) => Object.assign(cost, { requests: cost.requests + 1, bytes: cost.bytes + bytes });
  const read = (offset, length) => (charge(length), source.read(offset, length));
  const stream = (start, end) => (charge(end - start), source.stream(start, end));
  return { cost, source: { size: source.size, read, stream } };
}

describe('every source gives the bytes that were asked for', () => {
  const bytes = patterned(5000);
  const sources = {
    memory: () => new MemorySource(bytes, 7),
    file: () => new NodeSource(temporaryFile('bytes', bytes)),
    joined: () =>
      new JoinedSource(
        [
          [0, 1],
          [1, 1],
          [1, 2000],
          [2000, 5000],
        ].map(([a, b]) => new MemorySource(bytes.subarray(a, b))),
      ),
    window: () => windowOn(new MemorySource(Buffer.concat([patterned(9), bytes, patterned(9)])), 9, 5000),
    paged: () => new PageCache(new MemorySource(bytes), 128, 3),
  };
  it.each(Object.keys(sources))('%s', async (name) => {
    const source = sources[name]();
    const random = seededRandom(1);
    for (let round = 0; round < 300; round++) {
      const start = random.below(5001);
      const end = Math.min(5000, start + random.below(random.pick([3, 200, 5000])));
      expect(same(source.read(start, end - start), bytes.subarray(start, end))).toBe(true);
      expect(same(await readRange(source, start, end), bytes.subarray(start, end))).toBe(true);
    }
    expect(() => source.read(4999, 2)).toThrow('Cannot read 2 bytes at offset 4999');
  });

  it('a file or a Blob of several chunks', async () => {
    const long = patterned(5 << 20);
    for (const source of [
      new NodeSource(temporaryFile('long', long)),
      new BlobSource(new Blob([long]), 'long'),
    ]) {
      expect(same(await readRange(source, 3, long.length), long.subarray(3))).toBe(true);
    }
  });
});

it('refuses a file that has changed since it was opened, a missing one and a folder', () => {
  const path = temporaryFile('heap.hprof', 'before');
  const source = new NodeSource(path);
  writeFileSync(path, 'after!');
  utimesSync(path, 1, 1);
  expect(() => source.read(0, 1)).toThrow('changed, moved or deleted');
  expect(() => new NodeSource(`${path}.gone`)).toThrow(`There is no file at ${path}.gone`);
  expect(() => new NodeSource(temporaryFolder())).toThrow('not a regular file');
});

it('keeps the pages that were used last', () => {
  const { source, cost } = counted(new MemorySource(patterned(1000)));
  const cache = new PageCache(source, 100, 2);
  for (const offset of [0, 100, 50, 200, 10]) cache.read(offset, 4);
  expect(cost.requests).toBe(3);
  cache.read(100, 4);
  expect(cost.requests).toBe(4);
});

describe('the bulk reader', () => {
  const runsOf = (list) => ({
    count: list.length,
    offsetOf: (run) => list[run][0],
    lengthOf: (run) => list[run][1],
  });

  it('visits empty, overlapping and straddling runs as plain reads would', async () => {
    const bytes = patterned(2000);
    for (let seed = 0; seed < 200; seed++) {
      const random = seededRandom(seed);
      const list = Array.from({ length: random.below(40) }, () => [
        random.below(1800),
        random.below(random.pick([1, 10, 200])),
      ]);
      list.sort(([a], [b]) => a - b);
      const seen = [];
      const visit = (run, number) => seen.push([number, Buffer.from(run).toString('hex')]);
      await readRuns(
        sourceOf(bytes, 1 + random.below(90)),
        runsOf(list),
        visit,
        undefined,
        random.below(100),
      );
      expect(seen).toEqual(
        list.map(([at, length], number) => [
          number,
          Buffer.from(bytes.subarray(at, at + length)).toString('hex'),
        ]),
      );
    }
  });

  it('streams through dense runs and skips between sparse ones', async () => {
    const { source, cost } = counted(new MemorySource(new Uint8Array(8 << 20)));
    const dense = Array.from({ length: 1000 }, (_, run) => [run * 100, 10]);
    await readRuns(source, runsOf([...dense, [4 << 20, 10], [7 << 20, 10]]), () => {});
    expect(cost).toEqual({ requests: 3, bytes: 99_910 + 20 });
  });
});

describe('a fingerprint', () => {
  const bytes = patterned(1 << 20);

  it('never changes, because notes are filed under it', async () => {
    const fingerprint = await fingerprintOf(new MemorySource(bytes));
    expect([fingerprint, await identityOf(fingerprint, 1)]).toMatchInlineSnapshot(`
      [
        "0c568d0db10397130049c44825a8f786",
        "a0f9eb5ef8664bc6212e948e69beaf01",
      ]
    `);
  });

  it('differs with the header, the end and the length, and reads 32 KiB', async () => {
    const { source, cost } = counted(new MemorySource(bytes));
    const others = [bytes.with(25, 255), bytes.with(-1, 255), bytes.subarray(0, -1)].map(
      (other) => new MemorySource(other),
    );
    expect(new Set(await Promise.all([source, ...others].map(fingerprintOf))).size).toBe(4);
    expect(cost.bytes).toBe(32 << 10);
  });
});
