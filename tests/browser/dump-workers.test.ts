import { gzipSync } from 'node:zlib';
import { expect, it } from 'vitest';
import { dumpHolding } from '../support/small-dumps';
import { openApp } from '../support/app';
import { cacheCounts, NOTHING_CACHED } from '../support/browser/cache';
import { gzipInMembers, temporaryFile } from '../support/files';
import { seededRandom } from '../support/random';

const { bytes } = dumpHolding('first text');
const textIn = async (app, heapDump) =>
  (await app.call('find_objects', { heapDump, text: ' text' })).objects[0].text;
const dumpWorkers = (app) => app.page.workers().filter((worker) => /\/dump-/.test(worker.url()));

/** A record of a kind that the parser skips. */
function padding(length, fill = () => 0) {
  const record = Buffer.from(Uint8Array.from({ length }, fill));
  record.fill(0, 0, 9).writeUInt32BE(length - 9, 5);
  record[0] = 0x77;
  return record;
}

/** A few megabytes that take far longer to unpack than any test waits. */
function endlessDump() {
  const member = gzipSync(padding(1 << 20));
  return temporaryFile(
    'endless.gz',
    Buffer.concat([gzipSync(bytes.subarray(0, 31)), ...Array(20_000).fill(member)]),
  );
}

const unpacking = (app) =>
  expect.poll(async () => (await cacheCounts(app.page)).unpacked, { interval: 10 }).toBe(1);

it('opens gzip of one member or many, whole or cut, and reads it again with no file', async () => {
  const app = await openApp();
  const random = seededRandom(1);
  // Large enough for the inflaters' threads.
  const large = Buffer.concat([
    bytes.subarray(0, 31),
    padding(5 << 20, () => random.below(256)),
    bytes.subarray(31),
  ]);
  const [one, many] = [gzipSync(large, { level: 1 }), gzipInMembers(large, 1 << 20)];
  for (const [name, archive] of Object.entries({
    one,
    many,
    'one-cut': one.subarray(0, -5),
    'many-cut': many.subarray(0, -5),
  })) {
    const { warnings } = await app.open(temporaryFile(name, archive));
    expect(warnings).toEqual(
      name.endsWith('cut')
        ? [expect.stringContaining(`cut off after ${large.length.toLocaleString('en-US')}`)]
        : [],
    );
    expect(await textIn(app, name)).toBe('first text');
  }
  await app.waitForDump('many', 'ready');
  await app.restart();
  expect(await app.call('open_heap_dump', { path: 'many' })).toMatchObject({ fromCache: true });
  expect(await textIn(app, 'many')).toBe('first text');
});

it('leaves nothing behind when an open is cancelled, or its tab is closed', async () => {
  const app = await openApp();
  const endless = endlessDump();
  await app.drop(endless);
  await unpacking(app);
  await app.page.getByRole('button', { name: 'Cancel' }).click();
  await expect.poll(() => cacheCounts(app.page)).toEqual(NOTHING_CACHED);
  expect((await app.call('open_heap_dumps')).dumps).toEqual([]);
  await expect.poll(() => dumpWorkers(app).length).toBe(1);

  await app.drop(endless);
  await unpacking(app);
  await app.restart();
  await expect.poll(() => cacheCounts(app.page)).toEqual(NOTHING_CACHED);
});

it('fails only the dump whose worker dies, which can then be opened again', async () => {
  const app = await openApp();
  await expect.poll(() => dumpWorkers(app).length).toBe(1);
  const [first] = dumpWorkers(app);
  await app.open(temporaryFile('first.hprof', bytes));
  await app.waitForDump('first.hprof', 'ready');
  await app.call('take_note', { place: 'overview', text: 'Keep me' });
  await expect.poll(() => dumpWorkers(app).length).toBe(2);
  const second = dumpWorkers(app).find((worker) => worker !== first);

  await app.drop(endlessDump());
  await unpacking(app);
  const waiting = app.refusal('open_heap_dump', { path: 'endless.gz' });
  await app.waitForDump('endless.gz', 'indexing');
  await second.evaluate(() => void setTimeout(close));
  expect(await waiting).toMatch(/worker that held this dump stopped/);
  await expect.poll(async () => (await cacheCounts(app.page)).unpacked).toBe(0);
  expect(await textIn(app, 'first.hprof')).toBe('first text');

  await first.evaluate(() => void setTimeout(close));
  await app.waitForDump('first.hprof', 'failed');
  expect(await app.call('open_heap_dump', { path: 'first.hprof' })).toMatchObject({ fromCache: true });
  expect(await textIn(app, 'first.hprof')).toBe('first text');
  expect((await app.call('read_notes', { heapDump: 'first.hprof' })).notes).toMatchObject([
    { text: 'Keep me' },
  ]);
});
