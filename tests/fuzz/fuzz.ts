import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { expect, test } from 'vitest';
import { seededRandom } from '../support/random';

export type Random = ReturnType<typeof seededRandom>;

/** `FUZZ=100` makes a hundred times the runs, and `FUZZ_FROM=7` starts at that seed. */
const SCALE = Number(process.env.FUZZ ?? 1);
const FIRST_SEED = Number(process.env.FUZZ_FROM ?? 0);

/** What one run may take. The inputs are small, so only a run that has lost its way comes near. */
const CAPS = { mostSeconds: 20, mostBytes: 768 * 2 ** 20 };
/** A run that waits for what never comes takes no processor time. */
const MOST_WAITING_MS = 120_000;

/**
 * A test that calls `run` with one seed after another. `run` throws on a fault, and otherwise names how it ended.
 * Each of `endings` must come up, so that a fuzzer whose inputs are all refused, or all harmless, fails.
 */
export function fuzz(
  name: string,
  { runs, endings, skip = false }: { runs: number; endings: string[]; skip?: boolean },
  run: (random: Random) => string | Promise<string>,
) {
  test.skipIf(skip)(`fuzzing ${name}`, { timeout: 0 }, async ({ onTestFinished }) => {
    const seed = new Int32Array(new SharedArrayBuffer(4));
    const watchdog = new Worker(new URL('watchdog.mjs', import.meta.url), {
      workerData: { name, seed, ...CAPS },
    });
    onTestFinished(async () => void (await watchdog.terminate()));
    await once(watchdog, 'message');

    const counts: Record<string, number> = {};
    const faults = new Map<string, string>();
    for (let next = FIRST_SEED; next < FIRST_SEED + runs * SCALE; next++) {
      Atomics.store(seed, 0, next);
      const ending = await inTime(async () => run(seededRandom(next))).catch((error: Error) => {
        // The first seed for each place in the code.
        const place =
          /\n +at .*/.exec(error.stack ?? '')?.[0] + error.message.replace(/\d\w*/g, '').slice(0, 40);
        if (!faults.has(place)) faults.set(place, `Seed ${next}: ${error.stack?.split('\n', 7).join('\n')}`);
        return 'fault';
      });
      counts[ending] = (counts[ending] ?? 0) + 1;
    }
    if (process.env.FUZZ) console.log(name, counts);
    if (faults.size > 0) expect.fail([...faults.values()].join('\n\n'));
    if (SCALE >= 1) expect(Object.keys(counts)).toEqual(expect.arrayContaining(endings));
  });
}

function inTime(work: () => Promise<string>) {
  return new Promise<string>((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error('It never ended.')), MOST_WAITING_MS);
    work()
      .then(resolve, reject)
      .finally(() => clearTimeout(timer));
  });
}

/** For `catch`: lets through whatever was not written for a person. */
export const refusedIf = (isExplained: (error: Error) => boolean) => (error: Error) => {
  if (isExplained(error)) return 'refused';
  throw error;
};
