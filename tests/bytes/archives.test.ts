import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { constants, gunzipSync, gzipSync } from 'node:zlib';
import { zipSync, Zip, ZipDeflate } from 'fflate';
import { describe, expect, it } from 'vitest';
import { Inflater } from '../../src/bytes/archives/inflater';
import { unpack } from '../../src/bytes/archives/unpack';
import { gzipInMembers, temporaryFolder } from '../support/files';
import { sourceOf } from '../support/open-dump';
import { seededRandom } from '../support/random';

function dumpOf(length, variety = 4) {
  const random = seededRandom(length);
  const bytes = Buffer.from(Uint8Array.from({ length }, () => random.below(variety)));
  bytes.write('JAVA PROFILE 1.0.2\0');
  return bytes;
}

async function unpacked(archive) {
  const chunks = [];
  const warnings = [];
  const context = {
    inflaters: [new Inflater(), new Inflater()],
    warn: (text) => warnings.push(text),
    onRead() {},
  };
  for await (const chunk of unpack(sourceOf(archive, 777), context)) chunks.push(Buffer.from(chunk));
  return { bytes: Buffer.concat(chunks), warnings };
}

async function expectWhole(archive, dump, warnings = []) {
  const result = await unpacked(archive);
  expect({ same: result.bytes.equals(dump), warnings: result.warnings }).toEqual({ same: true, warnings });
}

function tarOf(files, ...flags) {
  const folder = temporaryFolder();
  for (const [name, content] of Object.entries<any>(files)) writeFileSync(join(folder, name), content);
  execFileSync('tar', [...flags, '-cf', 'all.tar', ...Object.keys(files)], { cwd: folder });
  return readFileSync(join(folder, 'all.tar'));
}

/** As a server writes one: each file's sizes come after its data. */
function streamedZip(name, content) {
  const chunks = [];
  const zip = new Zip((_, chunk) => chunks.push(chunk));
  const entry = new ZipDeflate(name);
  zip.add(entry);
  entry.push(content, true);
  zip.end();
  return Buffer.concat(chunks);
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
    ).rejects.toThrow(/no heap dump among b.hprof, a.txt. b.hprof is a Java Flight Recorder/);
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

it('ends in bytes or a clear refusal, however an archive is mangled', async () => {
  const small = dump.subarray(0, 1500);
  const archives = [
    gzipInMembers(small, 400),
    zipSync({ a: small, b: small }),
    streamedZip('a', small),
    tarOf({ a: small }, '--format=pax').subarray(0, 3600),
  ];
  for (let seed = 0; seed < Number(process.env.FUZZ_RUNS ?? 400); seed++) {
    const random = seededRandom(seed);
    const archive = Uint8Array.from(random.pick(archives));
    for (let flips = 1 + random.below(4); flips > 0; flips--)
      archive[random.below(archive.length)] = random.pick([0, 255, random.below(256)]);
    const outcome = await unpacked(
      archive.subarray(0, random.chance(0.3) ? random.below(archive.length) : undefined),
    ).then(
      ({ bytes }) => bytes.toString('latin1', 0, 12),
      (error) => error.name,
    );
    expect(['JAVA PROFILE', 'NotADump'], `seed ${seed}`).toContain(outcome);
  }
});
