// Production sizes: time per object, peak memory, and reopening from the cache.
import { statSync } from 'node:fs';
import { basename } from 'node:path';
import { jvmDump } from '../dumps/jvm-dumps.mjs';
import {
  bestOf,
  inGigabytes,
  inMillions,
  inSeconds,
  measureOpen,
  ratio,
  secondsFor,
  table,
} from '../harness.mjs';

const LONGEST_SAVE_MS = 600_000;

export default async function scale({ rounds, seed }) {
  const report = table('Scale');
  let secondsPerObject;
  for (const [shape, size] of [
    ['service', 10],
    ['service', 100],
    ['buffers', 100],
  ]) {
    const path = await jvmDump(shape, size, { seed });
    const after = (app) => reopen(app, basename(path));
    const { seconds, objects, peakBytes, again } = await bestOf(rounds, () => measureOpen(path, { after }));
    secondsPerObject ??= seconds / objects;
    report({
      Dump: `${shape}, ${inMillions(objects)} objects, ${inGigabytes(statSync(path).size)}`,
      Open: inSeconds(seconds),
      'Time per object': shape === 'service' ? ratio(seconds / objects, secondsPerObject) : '',
      Peak: inGigabytes(peakBytes),
      Reopen: `${inSeconds(again)}, ${ratio(seconds, again)} faster`,
    });
  }
}

async function reopen(app, name) {
  await app.waitForDump(name, 'ready', LONGEST_SAVE_MS);
  await app.call('close_heap_dump');
  const again = await secondsFor(async () => {
    if (!(await app.call('open_heap_dump', { path: name })).fromCache)
      throw new Error(`${name} was not cached`);
    await app.call('dominator_tree', { maxDepth: 2 });
    await app.call('histogram', { sortBy: 'retained' });
  });
  return { again };
}
