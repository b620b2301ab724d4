// From the drop to the first answers, beside only reading the file, one worker alone, and other analyzers.
import { statSync } from 'node:fs';
import { jvmDump } from '../dumps/jvm-dumps.mjs';
import {
  bestOf,
  inGigabytes,
  inMillions,
  inSeconds,
  measureOpen,
  measurePeer,
  measureReading,
  ratio,
  table,
} from '../harness.mjs';

const DUMPS = [
  ['service', 2.4],
  ['service', 24],
  ['compiler', 10],
  ['tangle', 5],
  ['chains', 6],
  ['buffers', 20],
];

export default async function open({ rounds, seed, only, peers }) {
  const report = table('Opening');
  for (const [shape, size] of DUMPS.filter((dump) => dump.join('-').startsWith(only))) {
    const path = await jvmDump(shape, size, { seed });
    const { seconds, objects, phases, peakBytes } = await bestOf(rounds, () => measureOpen(path));
    const reading = await bestOf(rounds, () => measureReading(path));
    // A first visit has no shared memory, and so no lanes.
    const alone = await bestOf(rounds, () => measureOpen(path, { firstVisit: true }));
    const row = {
      Dump: `${shape}, ${inMillions(objects)} objects, ${inGigabytes(statSync(path).size)}`,
      Open: inSeconds(seconds),
      [Object.keys(phases).join(' / ')]: Object.values(phases)
        .map((each) => each.toFixed(2))
        .join(' / '),
      Peak: `${inGigabytes(peakBytes)}, ${Math.round(peakBytes / objects)} B/object`,
      'Over reading': ratio(seconds, reading.seconds),
      'One worker': ratio(alone.seconds, seconds),
    };
    for (const { name, command } of peers) {
      row[name] = ratio((await bestOf(rounds, () => measurePeer(command, path))).seconds, seconds);
    }
    report(row);
  }
}
