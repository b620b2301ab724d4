// How long each analysis takes on a large dump, the first time that it is asked.
import { basename } from 'node:path';
import { jvmDump } from '../dumps/jvm-dumps.mjs';
import { callPatiently, inSeconds, openAndAsk, ratio, secondsFor, table, withApp } from '../harness.mjs';

const CALLS = [
  ['heap_overview', {}],
  ['leak_suspects', {}],
  ['list_threads', {}],
  ['duplicate_strings', {}],
  ['wasteful_collections', {}],
  ['retained_set', { className: 'Workloads$Ticket' }],
  ['immediate_dominators', { className: 'byte[]' }],
];

export default async function analyses({ rounds, seed }) {
  const [path, baseline] = [await jvmDump('service', 24, { seed }), await jvmDump('service', 10, { seed })];
  const runs = [];
  for (let round = 0; round < rounds; round++)
    runs.push(await withApp((app) => measure(app, path, baseline)));
  const least = (figureOf) => Math.min(...runs.map(figureOf));
  const open = least((run) => run.open);
  const report = table(`Analyses of 24M objects, which open in ${inSeconds(open)}`);
  for (const name of Object.keys(runs[0].calls)) {
    const seconds = least(({ calls }) => calls[name].seconds);
    report({
      Call: `\`${name}\``,
      Takes: inSeconds(seconds),
      'Of the open': ratio(seconds, open),
      'Longest wait to cancel': inSeconds(least(({ calls }) => calls[name].longestPause)),
    });
  }
}

async function measure(app, path, baseline) {
  const heapDump = basename(path);
  const open = await openAndAsk(app, path);
  await app.waitForDump(heapDump, 'ready');
  const longestPause = await watchPauses(app);
  const calls = {};
  async function time(name, args) {
    await longestPause();
    const seconds = await secondsFor(async () => {
      const { isError, content } = await callPatiently(app, name, { heapDump, ...args });
      if (isError) throw new Error(content[0].text);
    });
    calls[name] = { seconds, longestPause: await longestPause() };
  }
  for (const [name, args] of CALLS) await time(name, args);
  await app.open(baseline);
  await app.waitForDump(basename(baseline), 'ready');
  await time('compare_dumps', { baseline: basename(baseline) });
  return { open, calls };
}

/** A worker hears a cancellation only between its turns. Gives the longest turn since the last time that it was asked. */
async function watchPauses({ page }) {
  const workers = page.workers().filter((worker) => /\/dump[^/]*$/.test(worker.url()));
  if (workers.length === 0) throw new Error('No worker has the dump.');
  for (const worker of workers) {
    await worker.evaluate(() => {
      const { port1, port2 } = new MessageChannel();
      let last = performance.now();
      self.longestPause = 0;
      port1.onmessage = () => {
        self.longestPause = Math.max(self.longestPause, performance.now() - last);
        last = performance.now();
        setTimeout(() => port2.postMessage(null), 5);
      };
      port2.postMessage(null);
    });
  }
  const take = () => [self.longestPause, (self.longestPause = 0)][0];
  return async () => Math.max(...(await Promise.all(workers.map((worker) => worker.evaluate(take))))) / 1000;
}
