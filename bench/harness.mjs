// What every suite shares: the built app in a fresh Chromium, clocks, baselines and tables.
import { execSync } from 'node:child_process';
import { createReadStream, readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { finished } from 'node:stream/promises';
import { fileURLToPath } from 'node:url';
import { runnerImport } from 'vite';

/** The benchmark drives the app as the browser tests do. */
export async function fromTests(file) {
  return (await runnerImport(fileURLToPath(new URL(`../tests/support/${file}`, import.meta.url)))).module;
}

const { App } = await fromTests('app.ts');
const AS_LONG_AS_IT_TAKES = { timeout: 3_600_000 };

/** Runs `use` with the app in a new browser profile. */
export async function withApp(use, options) {
  const app = new App(options);
  try {
    await (await app.start()).client();
    return await use(app);
  } finally {
    await app.stop();
  }
}

export async function secondsFor(work) {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

/** The run with the fewest `seconds`: a busy machine only ever adds time. */
export async function bestOf(rounds, run) {
  const runs = [];
  for (let round = 0; round < rounds; round++) runs.push(await run());
  return runs.sort((a, b) => a.seconds - b.seconds)[0];
}

/** Reads the file once, so that no timing includes the disk. */
export function pageIn(path) {
  return finished(createReadStream(path, { highWaterMark: 1 << 24 }).resume());
}

/** A tool's whole result, with no time limit. */
export async function callPatiently(app, name, args) {
  return (await app.client()).callTool(
    { name, arguments: { reason: 'a benchmark', ...args } },
    AS_LONG_AS_IT_TAKES,
  );
}

/** From the drop to three answers that need the whole index. */
export async function openAndAsk(app, path) {
  await pageIn(path);
  return secondsFor(async () => {
    await app.drop(path);
    await app.waitForDump(basename(path));
    const opened = await callPatiently(app, 'open_heap_dump', { path: basename(path) });
    if (opened.isError) throw new Error(opened.content[0].text);
    await askFirstQuestions((name, args) => app.call(name, args));
  });
}

export async function askFirstQuestions(call) {
  const { children } = await call('dominator_tree', { maxDepth: 2 });
  await call('histogram', { sortBy: 'retained' });
  await call('chain_from_gc_root', { object: (children[0].children?.[0] ?? children[0]).address });
}

/** An open in a fresh profile, with where the time and the memory went. `after` may use the open dump. */
export function measureOpen(path, { after, ...options } = {}) {
  return withApp(async (app) => {
    const seconds = await openAndAsk(app, path);
    const { reachable, unreachable } = await app.call('heap_overview');
    const measured = {
      seconds,
      objects: reachable.objects + unreachable.objects,
      phases: await phasesOf(app),
    };
    return { ...measured, ...(await after?.(app)), peakBytes: await peakBytesOf(app) };
  }, options);
}

async function phasesOf(app) {
  for (const worker of app.page.workers()) {
    const marks = await worker.evaluate(() =>
      performance
        .getEntriesByType('mark')
        .map(({ name, startTime }) => [name.replace('index ', ''), startTime]),
    );
    if (marks.length > 0)
      return Object.fromEntries(
        marks.slice(1).map(([, end], i) => [marks[i][0], (end - marks[i][1]) / 1000]),
      );
  }
  return {};
}

/** The most memory that the page's process has had. Only Linux tells. */
export async function peakBytesOf(app) {
  if (process.platform !== 'linux') return NaN;
  const { processInfo } = await (
    await app.context.browser().newBrowserCDPSession()
  ).send('SystemInfo.getProcessInfo');
  const peaks = processInfo
    .filter(({ type }) => type === 'renderer')
    .map(({ id }) => 1024 * readFileSync(`/proc/${id}/status`, 'utf8').match(/^VmHWM:\s*(\d+)/m)[1]);
  return Math.max(...peaks);
}

/** How long Chromium takes to only read the file, or to read and inflate it. */
export async function measureReading(path, { inflate = false } = {}) {
  await pageIn(path);
  return withApp(async ({ page }) => {
    const input = await page.evaluateHandle(() =>
      Object.assign(document.createElement('input'), { type: 'file' }),
    );
    await input.setInputFiles(path);
    const seconds = await secondsFor(() =>
      input.evaluate(async ({ files: [file] }, inflate) => {
        if (inflate)
          return file.stream().pipeThrough(new DecompressionStream('gzip')).pipeTo(new WritableStream());
        // Kept on the window, because Chromium stalls if it collects a reader that is in use.
        const reader = (window.reader = file.stream().getReader({ mode: 'byob' }));
        for (let read = { value: new Uint8Array(1 << 20) }; !read.done;)
          read = await reader.read(new Uint8Array(read.value.buffer));
      }, inflate),
    );
    return { seconds };
  });
}

/** Another analyzer's whole command, in which `{}` stands for the dump. */
export async function measurePeer(command, path) {
  await pageIn(path);
  const run = () =>
    execSync(command.replaceAll('{}', '"$DUMP"'), { env: { ...process.env, DUMP: path }, stdio: 'ignore' });
  return { seconds: await secondsFor(run) };
}

export const ratio = (a, b) => `${(a / b).toFixed(2)}×`;
export const inSeconds = (seconds) => `${seconds.toFixed(2)} s`;
export const inGigabytes = (bytes) => `${(bytes / 1e9).toFixed(2)} GB`;
export const inMillions = (count) => `${(count / 1e6).toFixed(1)}M`;

/** Prints rows as a markdown table, each as soon as it is measured. */
export function table(title) {
  let started = false;
  const line = (cells) => console.log(`| ${cells.join(' | ')} |`);
  return (row) => {
    if (!started) {
      console.log(`\n## ${title}\n`);
      line(Object.keys(row));
      line(Object.keys(row).map(() => '---'));
      started = true;
    }
    line(Object.values(row));
  };
}
