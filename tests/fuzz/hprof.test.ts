import { readdirSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { expect } from 'vitest';
import { UnreadableDump } from '../../src/index/errors';
import { Machine } from '../../src/index/machine/machine';
import { factsOf } from '../index/facts';
import { hasPublicDumps, publicDump, SAMPLE } from '../support/files';
import { bytesOf, coreModule, openIndex } from '../support/open-dump';
import { startTools } from '../support/tools';
import { fuzz, type Random, refusedIf } from './fuzz';
import { confuse, damage, survey } from './mangle-hprof';
import { SMALL_HEAPS } from './small-heaps';
import { tourTools } from './tool-tour';

const SMALL = SMALL_HEAPS.map(survey);
/** The reader's buffers take a third of this. The rest is too little for any length that lies to be believed. */
const MOST_INDEXING_BYTES = 32 * 2 ** 20;
/** Low, since the reader sets aside a share of it, and growing the memory is much of a run's cost. */
const MEMORY_LIMIT = 2 * MOST_INDEXING_BYTES;

fuzz('the HPROF parser', { runs: 200, endings: ['refused', 'warned', 'opened'] }, (random) => {
  const { below, pick } = random;
  const dump = pick(SMALL);
  const bytes = damage(dump, confuse(dump, random, below(4)), random);
  const machine = new Machine(coreModule, [], { memoryLimit: MEMORY_LIMIT });
  return openIndex(bytes, { machine, accounting: pick(['jvm', 'mat']), chunkBytes: pick([61, 1 << 20]) })
    .then(
      (index) => {
        factsOf(index);
        return index.summary.warnings.length > 0 ? 'warned' : 'opened';
      },
      // These dumps are small, so a lack of memory is a fault however well it is worded.
      refusedIf((error) => error instanceof UnreadableDump && !error.cause),
    )
    .finally(() => expect(machine.memory.peakBytes).toBeLessThan(MOST_INDEXING_BYTES));
});

async function openAndTour(bytes: Uint8Array, random: Random, objects: number) {
  const { dumps, open, agent } = startTools();
  try {
    const dump = await open('mangled.hprof', bytes).catch(async (error) => {
      // The worker passes on only the message, so see what kind of error it was.
      await expect(openIndex(bytes), error.message).rejects.toThrow(UnreadableDump);
    });
    if (!dump) return 'refused';
    const visibility = random.pick(['all', 'masked', 'none'] as const);
    const answers = await tourTools(agent({ visibility }), dump, random, objects);
    const [warning] = dump.warnings.value;
    if (!warning) return 'answered';
    const unwarned = answers.filter(({ answer }) => !answer.warnings?.length).map(({ tool }) => tool);
    expect(unwarned, 'answers without the warning').toEqual([]);
    return 'warned';
  } finally {
    dumps.stop();
  }
}

fuzz('every tool, on small dumps', { runs: 30, endings: ['answered', 'warned'] }, (random) => {
  const dump = random.pick(SMALL);
  const bytes = confuse(dump, random, random.pick([2, 10, 40]));
  return openAndTour(random.chance(0.3) ? damage(dump, bytes, random) : bytes, random, 3);
});

const REAL = [
  SAMPLE,
  ...(hasPublicDumps ? ['jvm', 'android'] : [])
    .flatMap((folder) => readdirSync(publicDump(folder)).map((name) => publicDump(`${folder}/${name}`)))
    .filter((path) => !path.endsWith('.json')),
];

fuzz('every tool, on real dumps', { runs: 4, endings: ['warned'] }, (random) => {
  const { below, pick, chance } = random;
  const dump = survey(bytesOf(pick(REAL)));
  const bytes = damage(dump, confuse(dump, random, pick([0, 30, 1000])), random);
  if (chance(0.7)) return openAndTour(bytes, random, 12);
  const archive = gzipSync(bytes, { level: 1 });
  return openAndTour(archive.subarray(0, -1 - below(archive.length / 4)), random, 12);
});
