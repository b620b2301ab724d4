import { gzipSync } from 'node:zlib';
import { zipSync } from 'fflate';
import { NotADump } from '../../src/bytes/formats';
import { streamedZip, tarOf, unpacked } from '../bytes/packing';
import { gzipInMembers } from '../support/files';
import { fuzz, refusedIf } from './fuzz';
import { SMALL_HEAPS } from './small-heaps';

const dump = Buffer.from(SMALL_HEAPS[0].subarray(0, 3000));
const log = Buffer.from('Pause Young');

/** In each of these the dump is deflated, and so checked by its sum. */
const pack = () => [
  gzipSync(dump),
  gzipInMembers(dump, 400),
  zipSync({ 'gc.log': log, 'a.hprof': dump }),
  zipSync({ 'a.hprof.gz': gzipSync(dump) }, { level: 0 }),
  streamedZip('a', dump),
  gzipSync(tarOf({ 'gc.log': log, a: dump }, '--format=pax', '-b1')),
  tarOf({ 'gc.log': log, 'a.gz': gzipSync(dump) }, '--format=pax', '-b1'),
];
let archives: Uint8Array[];

fuzz('archives', { runs: 500, endings: ['refused', 'warned', 'whole'] }, async ({ below, pick, chance }) => {
  const archive = Buffer.from(pick((archives ??= pack())));
  for (let changes = below(4); changes > 0; changes--) {
    // The lengths and offsets are near the ends.
    const at = pick([below(archive.length), below(100), archive.length - 1 - below(100)]);
    archive.fill(pick([0, 255, below(256)]), at, Math.min(archive.length, at + pick([1, 1, 4])));
  }
  return unpacked(archive.subarray(0, chance(0.3) ? below(archive.length) : undefined)).then(
    ({ bytes, warnings }) => {
      if (warnings.length > 0) return 'warned';
      if (bytes.equals(dump)) return 'whole';
      // The parser warns of a dump that ends early, as it does when a gzip file is cut between members.
      if (bytes.equals(dump.subarray(0, bytes.length))) return 'short';
      throw new Error('Other bytes came out, with no warning.');
    },
    refusedIf((error) => error instanceof NotADump),
  );
});
