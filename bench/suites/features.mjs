// Every tool and every screen, the first time that it is asked, at two sizes. Then the tools on heaps of other shapes.
// Each is timed after a fresh open, a few seconds after a reopen, and as the very first thing after a reopen of its own.
import { basename } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { jvmDump } from '../dumps/jvm-dumps.mjs';
import { screenTimers, toolTimers } from '../feature-timers.mjs';
import { inSeconds, openAndAsk, ratio, table, withApp } from '../harness.mjs';

const SIZES = [2.4, 24];
const OTHER_SHAPES = { compiler: 10, tangle: 5, chains: 6 };
const RUNS = ['fresh', 'reopened', 'at once'];
/** Time to read the overview, in which a reopened index is loaded. */
const PAUSE_MS = 3000;
const LONGEST_CLICK = 0.05;
const MOST_GROWTH = 15;

/** `--only` narrows the tools and screens by name. */
export default async function features({ seed, only }) {
  const paths = [];
  for (const size of SIZES) paths.push(await jvmDump('service', size, { seed }));
  for (const [title, timersFor] of [
    ['Tools', toolTimers],
    ['Screens', screenTimers],
  ]) {
    const [small, large] = [
      await measure(paths[0], paths[1], timersFor, ticketAndMaps, only),
      await measure(paths[1], paths[0], timersFor, ticketAndMaps, only),
    ];
    const report = table(
      `${title}, in ms: ${RUNS.join(' / ')}. The opens took ${inSeconds(small.open)} and ${inSeconds(large.open)}`,
    );
    for (const [place, row] of large.rows.entries()) {
      const growths = row.times.map((seconds, run) => seconds / small.rows[place].times[run]);
      const isTooSteep = growths.some(
        (growth, run) => growth > MOST_GROWTH && row.times[run] > LONGEST_CLICK,
      );
      report({
        Name: row.name,
        '2.4M': inMilliseconds(small.rows[place]),
        '24M': inMilliseconds(row),
        'Of the open': ratio(slowestOf(row), large.open),
        'Ten times the objects': ratio(Math.max(...growths), 1),
        Misses: [missesOf(row, large.open), isTooSteep && `${MOST_GROWTH}×`].filter(Boolean).join('; '),
      });
    }
  }

  const report = table(
    `Other shapes, the slowest tools and all that miss a limit, in ms: ${RUNS.join(' / ')}`,
  );
  for (const [shape, millions] of Object.entries(OTHER_SHAPES)) {
    const path = await jvmDump(shape, millions, { seed });
    const { open, rows } = await measure(path, paths[0], toolTimers, commonestObject, only);
    rows.sort((a, b) => slowestOf(b) - slowestOf(a));
    for (const row of rows.filter((row, place) => place < 3 || missesOf(row, open))) {
      report({
        Heap: `${shape} ${millions}M`,
        Name: row.name,
        Times: inMilliseconds(row),
        'Of the open': ratio(slowestOf(row), open),
        Misses: missesOf(row, open),
      });
    }
  }
}

const inMilliseconds = ({ times }) => times.map((seconds) => Math.round(1000 * seconds)).join(' / ');
const slowestOf = ({ times }) => Math.max(...times);

/** Anything but a click may take as long as the open. */
function missesOf({ isClick, times }, open) {
  const [limit, label] = isClick ? [LONGEST_CLICK, '50 ms'] : [open, 'the open'];
  const runs = RUNS.filter((_, run) => times[run] > limit);
  return runs.length > 0 ? `${label}: ${runs.join(', ')}` : '';
}

async function measure(path, otherPath, timersFor, findSubjects, only) {
  // In another profile, since whatever found them would have left its work behind.
  const subjects = await withApp(async (app) => (await app.open(path), findSubjects(app)));
  return withApp(async (app) => {
    const heapDump = basename(path);
    const open = await openAndAsk(app, path);
    await app.waitForDump(heapDump, 'ready');
    const timers = await timersFor(app, { ...subjects, heapDump, otherPath });
    const rows = timers.filter(({ name }) => name.includes(only)).map((timer) => ({ ...timer, times: [] }));
    async function reopen() {
      await app.call('close_heap_dump', { heapDump });
      await app.call('open_heap_dump', { path: heapDump });
    }
    for (const { time, times } of rows) times.push(await time());
    await reopen();
    await sleep(PAUSE_MS);
    for (const { time, times } of rows) times.push(await time());
    for (const { time, times } of rows) {
      await reopen();
      times.push(await time());
    }
    return { open, rows };
  });
}

const describe = (app, object) => app.call('describe_object', { object });

async function subjectsOf(app, object, collections) {
  const { className, classObject } = await describe(app, object);
  const described = [];
  for (const address of collections) {
    const { className, collection, length } = await describe(app, address);
    described.push({
      address,
      className: className.split('.').at(-1),
      size: collection?.size ?? length ?? 0,
    });
  }
  const [largest] = described.toSorted((a, b) => b.size - a.size);
  return { object, className, classObject: classObject.address, collections: described, largest };
}

/** A ticket deep in the heap, and the maps of three kinds. */
async function ticketAndMaps(app) {
  const below = async (object) => (await app.call('dominator_tree', { object, maxDepth: 1 })).children;
  let [node] = await below();
  while (node.className !== 'Workloads$Helpdesk') [node] = await below(node.address);
  const fieldOf = async (object, name) =>
    (await describe(app, object)).fields.find((field) => field.name === name).value.address;
  const maps = [];
  for (const name of ['openTickets', 'accounts', 'directory']) maps.push(await fieldOf(node.address, name));
  return subjectsOf(app, await fieldOf(await fieldOf(maps[0], 'tail'), 'value'), maps);
}

/** A middling instance of the commonest class, and the largest array, hash map and linked queue. */
async function commonestObject(app) {
  const [{ className, objects }] = (await app.call('histogram', { sortBy: 'objects' })).rows;
  const find = async (className, offset = 0) =>
    (await app.call('find_objects', { className, exactMatch: true, offset, limit: 1 })).objects.map(
      ({ address }) => address,
    );
  const collections = [];
  for (const name of ['lang.Object[]', 'util.HashMap', 'util.concurrent.LinkedBlockingQueue'])
    collections.push(...(await find(`java.${name}`)));
  return subjectsOf(app, (await find(className, objects >> 1))[0], collections);
}
