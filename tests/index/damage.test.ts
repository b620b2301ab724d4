import { describe, expect, test } from 'vitest';
import { UnreadableDump } from '../../src/index/errors';
import { HprofBuilder } from '../support/hprof-builder';
import { openIndex } from '../support/open-dump';
import { seededRandom } from '../support/random';
import { factsOf } from './facts';
import { randomHeap } from './random-heap';

/** An error that was written for a person, and not one that fell out of the code. */
const isExplained = (error: Error) => error instanceof UnreadableDump;

/** Where the last record with this tag starts. */
function lastRecord(bytes: Uint8Array, tag: number) {
  const view = new DataView(bytes.buffer);
  let found = -1;
  for (let at = 31; at < bytes.length; at += 9 + view.getUint32(at + 5)) if (bytes[at] === tag) found = at;
  return found;
}

test.each(['jdk6', 'jdk17', 'jdk21', 'android'] as const)(
  'a %s dump that is cut anywhere is refused or carries a warning',
  async (runtime) => {
    const bytes = randomHeap(4, { runtime }).bytes();
    let opened = 0;
    for (let length = bytes.length - 1; length >= 0; length -= 97) {
      const outcome = await openIndex(bytes.subarray(0, length)).catch((error: Error) => error);
      if (outcome instanceof Error)
        expect(isExplained(outcome), `cut at ${length}: ${outcome.stack}`).toBe(true);
      else {
        expect(outcome.summary.warnings, `cut at ${length}`).not.toEqual([]);
        expect(factsOf(outcome).length, `cut at ${length}`).toBeGreaterThan(1);
        opened++;
      }
    }
    expect(opened).toBeGreaterThan(10);
  },
);

test.each(['jdk17', 'android'] as const)(
  'a %s dump with a changed byte is refused or gives a sound index',
  async (runtime) => {
    const whole = randomHeap(4, { runtime, segmentBytes: 500 }).bytes();
    const { below } = seededRandom(1);
    for (let round = 0; round < 100; round++) {
      const [bytes, at, value] = [whole.slice(), below(whole.length), below(256)];
      bytes[at] = value;
      const outcome = await openIndex(bytes).catch((error: Error) => error);
      const what = `byte ${at} set to ${value}`;
      if (outcome instanceof Error) expect(isExplained(outcome), `${what}: ${outcome.stack}`).toBe(true);
      else expect(() => factsOf(outcome), what).not.toThrow();
    }
  },
);

test('when the roots are cut off, classes and unreferenced objects stand in for them', async () => {
  const dump = new HprofBuilder();
  const buffer = dump.primitives('byte', 100);
  const session = dump.root(dump.instance('app.Session', { buffer }));
  const bytes = dump.bytes();
  const rootBytes = 17 + 9 * (dump.allRoots().length - 1);
  const index = await openIndex(bytes.subarray(0, lastRecord(bytes, 0x2c) - rootBytes));
  expect(index.rootKindsOf(index.objectAt(session.address)!)).toEqual(['assumed']);
  expect(index.dominatorOf(index.objectAt(buffer.address)!)).toBe(index.objectAt(session.address));
});

test('a segment whose length was never filled in is read to the end of the file', async () => {
  const whole = randomHeap(4, { runtime: 'jdk8' }).bytes();
  const bytes = whole.slice(0, lastRecord(whole, 0x2c));
  new DataView(bytes.buffer).setUint32(lastRecord(whole, 0x1c) + 5, 0);
  const index = await openIndex(bytes);
  expect(index.summary.objectCount).toBe((await openIndex(whole)).summary.objectCount);
  expect(index.summary.warnings).not.toEqual([]);
});

test('an unknown record in a segment loses the rest of that segment alone', async () => {
  const dump = new HprofBuilder({ runtime: 'jdk21', segmentBytes: 1 });
  const [lost, kept] = [dump.root(dump.instance('app.Thing')), dump.root(dump.instance('app.Thing'))];
  const bytes = dump.bytes();
  const segmentBytes = 9 + 25;
  bytes[lastRecord(bytes, 0x1c) - segmentBytes + 9] = 0x66;
  const index = await openIndex(bytes);
  expect([lost, kept].map((object) => index.objectAt(object.address) !== undefined)).toEqual([false, true]);
  expect(index.summary.warnings).not.toEqual([]);
});

test("an object that took a class's address does not get its statics", async () => {
  const dump = new HprofBuilder({ order: ['objects', 'classes', 'roots'] });
  const { address } = dump.class('app.Main', { statics: { held: dump.instance('app.Thing') } });
  dump.primitives('byte', 3).at(address);
  const index = await openIndex(dump);
  expect([...index.edgesOf(index.objectAt(address)!)]).toEqual([]);
  expect(index.summary.warnings).not.toEqual([]);
});

describe.each([
  ['zeroed', (bytes, at) => bytes.fill(0, at, at + 1510)],
  ['overwritten', (bytes, at) => bytes.fill(0xa7, at, at + 1510)],
  ['missing', (bytes, at) => Buffer.concat([bytes.subarray(0, at), bytes.subarray(at + 1510)])],
])('a stretch of the file that is %s', (_, spoil) => {
  test.each([
    ['jdk21', 1000],
    ['jdk8', 6000],
    ['jdk8', Infinity],
    ['jdk6', Infinity],
  ] as const)(
    'costs a %s dump in segments of %d bytes only the objects in it',
    async (runtime, segmentBytes) => {
      const dump = new HprofBuilder({ runtime, segmentBytes });
      const things = Array.from({ length: 1000 }, (_, count) => dump.instance('app.Thing', { count }));
      dump.root(things.at(-1));
      const bytes = dump.bytes();
      for (const [at, chunkBytes] of [
        [5000, 7],
        [6003, 1 << 20],
        [12_011, 61],
      ]) {
        const index = await openIndex(spoil(bytes.slice(), at), { chunkBytes });
        const lost = things.filter(({ address }) => index.objectAt(address) === undefined);
        expect(lost.length).toBeLessThanOrEqual(1510 / 29 + 3);
        expect(index.rootKindsOf(index.objectAt(things.at(-1).address)!)).not.toContain('assumed');
        const [warning] = index.summary.warnings;
        expect(
          Math.abs(Number(/damaged: .*?byte ([\d,]+\d)/.exec(warning)[1].replace(',', '')) - at),
        ).toBeLessThan(60);
        expect(index.summary.warnings.join()).not.toContain('cut');
      }
    },
  );
});

test('a segment that is shorter than it says loses none of the next, and is reported', async () => {
  const whole = randomHeap(4, { runtime: 'jdk21', segmentBytes: 1000 }).bytes();
  const bytes = Buffer.from(whole);
  const segment = lastRecord(whole.slice(0, lastRecord(whole, 0x1c)), 0x1c);
  bytes.writeUInt32BE(1 << 20, segment + 5);
  const index = await openIndex(bytes);
  expect(index.summary.objectCount).toBe((await openIndex(whole)).summary.objectCount);
  expect(index.summary.warnings[0]).toContain('short of its stated length');
});

test('an array of references that claims to be of bytes has no known class', async () => {
  const dump = new HprofBuilder();
  const array = dump.array([dump.instance('app.Thing'), null], 'byte');
  const index = await openIndex(dump);
  expect(index.classOf(index.objectAt(array.address)!).name).toBe('unknown-class[]');
});

test('a file that ends before its heap is refused, and not shown as an empty one', async () => {
  const bytes = new HprofBuilder().bytes();
  await expect(openIndex(bytes.subarray(0, lastRecord(bytes, 0x1c)))).rejects.toThrow(/no objects.*\.p0/);
});

test('an Android dump whose arrays lost their values, as KOOM writes it, keeps every size', async () => {
  const dump = new HprofBuilder({ runtime: 'android', segmentBytes: 300 });
  const filler = (length: number) => Array(length).fill(0x5a);
  const payloads = [40, 1000, 64].map((length) => dump.primitives('byte', filler(length)));
  payloads.forEach((pixels) => dump.root(dump.instance('app.Picture', { pixels })));
  const whole = Buffer.from(dump.bytes());
  const stripped = Buffer.from(whole.toString('latin1').replace(/Z{40,}/g, ''), 'latin1');
  expect(whole.length - stripped.length).toBe(1104);

  const index = await openIndex(stripped);
  expect(factsOf(index)).toEqual(factsOf(await openIndex(whole)));
  expect(index.summary.warnings).toEqual([expect.stringContaining('KOOM')]);
});

test('a file that is cut where its last snapshot starts gives the one before', async () => {
  const dump = new HprofBuilder({ segmentBytes: Infinity });
  dump.root(dump.instance('app.Thing'));
  const first = dump.bytes();
  const index = await openIndex(Buffer.concat([first, Buffer.from([0x1c, 0, 0, 0, 0, 0, 0, 1, 0, 0x21])]));
  expect(factsOf(index)).toEqual(factsOf(await openIndex(first)));
  expect(index.summary.warnings).toEqual([expect.stringContaining('Snapshot 2 holds no objects')]);
});

test('classes that are missing get stand-ins, though an object lies at the last address', async () => {
  const dump = new HprofBuilder();
  const last = dump.root(dump.instance('app.Thing').at(2n ** 64n - 8n));
  const bytes = Buffer.from(dump.bytes());
  for (const name of ['java/lang/Object', 'java/lang/ClassLoader'])
    for (let at; (at = bytes.indexOf(name)) >= 0;) bytes.write('lava', at);
  const index = await openIndex(bytes);
  const named = (name: string) => index.classes.find((record) => record.name === name)!;
  const top = named('java.lang.Object');
  expect([top.superclass, named('java.lang.ClassLoader').superclass]).toEqual([undefined, top.id]);
  expect(index.objectAt(top.address)).toBe(top.object);
  expect(top.address).not.toBe(0n);
  expect(index.objectAt(last.address)).toBeDefined();
});
