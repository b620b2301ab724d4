import { mkdirSync, readdirSync, truncateSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { MemorySource } from '../../src/bytes/sources/memory-source';
import { FolderCache } from '../../src/storage/node/folder-cache';
import { temporaryFolder } from '../support/files';

const indexOf = (bytes) => ({
  manifest: { address: 1n << 60n },
  parts: {
    first: new MemorySource(Uint8Array.of(1, 2, 3)),
    empty: new MemorySource(new Uint8Array()),
    last: new MemorySource(new Uint8Array(bytes).fill(9)),
  },
});

it('reads back what was written, and nothing once bytes are missing', async () => {
  const folder = temporaryFolder();
  const cache = new FolderCache(folder, 1e6);
  await cache.write('a_1_jvm', indexOf(5));
  const { manifest, parts } = await cache.read('a_1_jvm');
  expect([manifest, [...parts.first.read(1, 2)], parts.empty.size, [...parts.last.read(0, 2)]]).toEqual([
    { address: 1n << 60n },
    [2, 3],
    0,
    [9, 9],
  ]);
  truncateSync(join(folder, 'a_1_jvm/bytes'), 7);
  expect(await cache.read('a_1_jvm')).toBeUndefined();
});

it('leaves nothing of a write that fails', async () => {
  const folder = temporaryFolder();
  await expect(
    new FolderCache(folder, 1e6).write('a_1_jvm', indexOf(5), () => Promise.reject(new Error('full'))),
  ).rejects.toThrow('full');
  expect(readdirSync(folder)).toEqual([]);
});

it('evicts what was used longest ago', async () => {
  const folder = temporaryFolder();
  const cache = new FolderCache(folder, 25_000);
  for (const [time, key] of ['a_1_jvm', 'b_1_jvm'].entries()) {
    await cache.write(key, indexOf(10_000));
    utimesSync(join(folder, key, 'about'), time, time);
  }
  await cache.read('a_1_jvm');
  await cache.write('c_1_jvm', indexOf(10_000));
  expect(readdirSync(folder)).toEqual(['a_1_jvm', 'c_1_jvm']);
});

it('sweeps the drafts of dead processes only', async () => {
  const folder = temporaryFolder();
  for (const pid of [process.pid, 2 ** 30]) mkdirSync(join(folder, `draft-${pid}-x`));
  await new FolderCache(folder, 1e6).sweep();
  expect(readdirSync(folder)).toEqual([`draft-${process.pid}-x`]);
});
