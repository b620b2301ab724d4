import { constants, gunzipSync, gzipSync } from 'node:zlib';
import { zipSync } from 'fflate';
import { describe, expect, it } from 'vitest';
import { gzipInMembers } from '../support/files';
import { seededRandom } from '../support/random';
import { streamedZip, tarOf, unpacked } from './packing';

function dumpOf(length, variety = 4) {
  const random = seededRandom(length);
  const bytes = Buffer.from(Uint8Array.from({ length }, () => random.below(variety)));
  bytes.write('JAVA PROFILE 1.0.2\0');
  return bytes;
}

async function expectWhole(archive, dump, warnings = []) {
  const result = await unpacked(archive);
  expect({ same: result.bytes.equals(dump), warnings: result.warnings }).toEqual({ same: true, warnings });
}

const dump = dumpOf(20_000);

describe('gzip', () => {
  it('opens as one member or many, padded or not', async () => {
    await expectWhole(gzipSync(dump), dump);
    await expectWhole(gzipInMembers(dump, 7000), dump);
    await expectWhole(gzipInMembers(dump.subarray(0, 900), 7), dump.subarray(0, 900));
    await expectWhole(Buffer.concat([gzipInMembers(dump, 7000), Buffer.alloc(600)]), dump);
    await expectWhole(Buffer.concat([gzipSync(dump), gzipSync('')]), dump);
  });

  it('opens members too large to take side by side, among small ones', async () => {
    const large = dumpOf(5 << 20, 256);
    const [small, big] = [gzipSync(dump), gzipSync(large, { level: 0 })];
    await expectWhole(big, large);
    await expectWhole(Buffer.concat([small, big, small, big]), Buffer.concat([dump, large, dump, large]));
  });

  it('is not misled by a gzip file inside the heap', async () => {
    const holding = Buffer.concat([dump, gzipInMembers(dump, 500), dump]);
    await expectWhole(
      Buffer.concat([gzipSync(holding, { level: 0 }), gzipSync(dump)]),
      Buffer.concat([holding, dump]),
    );
  });

  it('gives everything before a cut, and says where it is', async () => {
    const random = seededRandom(3);
    for (const archive of [gzipSync(dump), gzipInMembers(dump, 3000)]) {
      for (const length of [
        archive.length - 1,
        ...Array.from({ length: 25 }, () => 200 + random.below(archive.length - 200)),
      ]) {
        const cut = archive.subarray(0, length);
        const before = gunzipSync(cut, { finishFlush: constants.Z_SYNC_FLUSH });
        await expectWhole(cut, before, [
          expect.stringContaining(`cut off after ${before.length.toLocaleString('en-US')} unpacked bytes`),
        ]);
      }
    }
  });

  it('says from where a member with the wrong sum may be wrong', async () => {
    const second = gzipSync(dump);
    second[second.length - 8] ^= 1;
    await expectWhole(Buffer.concat([gzipSync(dump), second, gzipSync(dump)]), Buffer.concat([dump, dump]), [
      expect.stringMatching(/damaged \(incorrect data check\).*from byte 20,000 on may be wrong/),
    ]);
  });

  it('names what it holds, if that is no dump', async () => {
    await expect(unpacked(gzipSync('{"snapshot":{}}'))).rejects.toThrow(
      'What this gzip file holds is a V8 heap snapshot',
    );
  });
});

describe('tar and zip', () => {
  const files = {
    'gc.log': Buffer.from('Pause Young'),
    [`${'long'.repeat(30)}.bin`]: dump,
    'z.txt': Buffer.from('end'),
  };

  it('give the dump among other files, whatever its name', async () => {
    for (const format of ['gnu', 'pax']) {
      await expectWhole(
        tarOf(files, `--format=${format === 'gnu' && process.platform === 'darwin' ? 'gnutar' : format}`),
        dump,
      );
    }
    await expectWhole(gzipSync(tarOf(files)), dump);
    await expectWhole(zipSync(files), dump);
    await expectWhole(zipSync(files, { level: 0 }), dump);
    await expectWhole(streamedZip('heap.hprof', dump), dump);
  });

  it('give a dump that is gzipped inside them', async () => {
    const inner = { 'heap.hprof.gz': gzipInMembers(dump, 3000) };
    await expectWhole(zipSync(inner), dump);
    await expectWhole(gzipSync(tarOf(inner)), dump);
  });

  it('name the dumps that were not opened', async () => {
    await expectWhole(tarOf({ 'a.hprof': dump, b: dump }), dump, [
      'Only a.hprof was opened. Unpack the archive to open b.',
    ]);
  });

  it('say what they hold instead of a dump', async () => {
    await expect(
      unpacked(zipSync({ 'a.txt': Buffer.from('a'), 'b.hprof': Buffer.from('FLR\0') })),
    ).rejects.toThrow(/holds b.hprof, a.txt, and no heap dump. b.hprof is a Java Flight Recorder/);
    await expect(unpacked(zipSync({}))).rejects.toThrow('holds no files');
  });

  it('give what comes before a cut', async () => {
    for (const archive of [
      tarOf({ 'a.hprof': dump }).subarray(0, 9000),
      zipSync(files).subarray(0, 3000),
      streamedZip('a', dump).subarray(0, 3000),
    ]) {
      const { bytes, warnings } = await unpacked(archive);
      expect(bytes.length).toBeGreaterThan(5000);
      expect(bytes.equals(dump.subarray(0, bytes.length))).toBe(true);
      expect(warnings).toEqual([
        expect.stringMatching(/ends inside a.hprof, after 8,488 of its 20,000|cut off.*after 3,000 bytes/),
      ]);
    }
  });
});
