// Every tool and every screen, the first time that it is asked: at two sizes, fresh and reopened from the cache.
import { basename } from 'node:path';
import { jvmDump } from '../dumps/jvm-dumps.mjs';
import { callPatiently, inSeconds, openAndAsk, ratio, secondsFor, table, withApp } from '../harness.mjs';

const SIZES = [2.4, 24];
const TICKET = 'Workloads$Ticket';
const STRINGS = 'SELECT toString(this), retainedSize(this) FROM java.lang.String LIMIT 10';

/** Opening and closing are timed by other suites, and these two need a phone. */
const NOT_TIMED = ['open_heap_dump', 'close_heap_dump', 'list_devices', 'dump_heap'];

/** The arguments of the tools that need some. A tool that is not here is called without. */
const argumentsFor = ({ ticket, map, name }) => ({
  find_objects: { className: TICKET },
  immediate_dominators: { className: 'java.lang.String' },
  retained_set: { className: TICKET },
  compare_dumps: { baseline: name },
  run_inspection: { name: 'top_consumers' },
  describe_object: { object: ticket },
  list_references: { object: ticket, direction: 'incoming' },
  collection_contents: { object: map },
  chain_from_gc_root: { object: ticket },
  ways_held: { object: ticket },
  plan_fix: { object: ticket },
  set_verdict: { object: ticket, verdict: 'STUCK' },
  clear_verdict: { object: ticket },
  conclude: { object: ticket, rootCause: 'None: this is refused, after the same work.' },
  take_note: { place: ticket, text: 'A note' },
  show: { place: 'starred' },
  sql_query: { sql: STRINGS },
  explain_sql: { sql: STRINGS },
  describe_table: { table: 'java.lang.String' },
  export_query: { sql: STRINGS, file: 'strings.csv' },
});

export default async function features({ seed }) {
  const paths = [];
  for (const size of SIZES) paths.push(await jvmDump('service', size, { seed }));
  for (const [title, timeAll] of [
    ['Tools', timeTools],
    ['Screens', timeScreens],
  ]) {
    const [small, large] = [
      await measure(paths[0], paths[1], timeAll),
      await measure(paths[1], paths[0], timeAll),
    ];
    const report = table(
      `${title}, in ms. The opens took ${inSeconds(small.open)} and ${inSeconds(large.open)}`,
    );
    const both = (run, name) =>
      [run.fresh, run.reopened].map((times) => Math.round(1000 * times[name])).join(' / ');
    for (const name of Object.keys(large.fresh)) {
      report({
        Name: name,
        '2.4M: fresh / reopened': both(small, name),
        '24M: fresh / reopened': both(large, name),
        'Of the open': ratio(large.fresh[name], large.open),
        'Ten times the objects': ratio(large.fresh[name], small.fresh[name]),
      });
    }
  }
}

function measure(path, otherPath, timeAll) {
  return withApp(async (app) => {
    const heapDump = basename(path);
    const open = await openAndAsk(app, path);
    await app.waitForDump(heapDump, 'ready');
    const subjects = await findSubjects(app);
    const fresh = await timeAll(app, { ...subjects, heapDump, otherPath });
    await app.call('close_heap_dump', { heapDump });
    await app.call('open_heap_dump', { path: heapDump });
    return { open, fresh, reopened: await timeAll(app, { ...subjects, heapDump, otherPath }) };
  });
}

/** The largest map, and a ticket deep in the heap, found without warming what will be timed. */
async function findSubjects(app) {
  const below = async (object) => (await app.call('dominator_tree', { object, maxDepth: 1 })).children;
  let [node] = await below();
  while (node.className !== 'Workloads$Helpdesk') [node] = await below(node.address);
  const { fields } = await app.call('describe_object', { object: node.address });
  const field = (all, name) => all.find((each) => each.name === name).value.address;
  const map = field(fields, 'openTickets');
  const fieldOf = async (object, name) => field((await app.call('describe_object', { object })).fields, name);
  return { map, ticket: await fieldOf(await fieldOf(map, 'tail'), 'value') };
}

async function timeTools(app, { heapDump, otherPath, ...subjects }) {
  const known = argumentsFor({ ...subjects, name: basename(otherPath) });
  const times = {};
  const { tools } = await (await app.client()).listTools();
  // Comparing opens a second dump, so it goes last.
  for (const { name, inputSchema } of tools.sort(
    (a, b) => (a.name === 'compare_dumps') - (b.name === 'compare_dumps'),
  )) {
    if (NOT_TIMED.includes(name)) continue;
    if (name === 'compare_dumps') {
      await app.open(otherPath);
      await app.waitForDump(basename(otherPath), 'ready');
    }
    const args = { ...known[name], ...('heapDump' in inputSchema.properties && { heapDump }) };
    times[name] = await secondsFor(async () => {
      const { isError, content } = await callPatiently(app, name, args);
      if (isError && name !== 'conclude') throw new Error(`${name}: ${content[0].text}`);
    });
  }
  await app.call('close_heap_dump', { heapDump: basename(otherPath) });
  return times;
}

/** From following a link until nothing on the screen is still loading. */
async function timeScreens({ page }, { ticket }) {
  const listed = await page
    .locator('nav.sidebar a')
    .evaluateAll((links) => links.map((link) => link.hash).filter((hash) => hash.includes('~')));
  const dump = listed[0].slice(0, listed[0].lastIndexOf('/'));
  const times = {};
  for (const hash of [...listed.slice(1), `${dump}/object/${ticket}`, listed[0]]) {
    times[hash.slice(dump.length + 1).split('/')[0]] = await page.evaluate(async (hash) => {
      const start = performance.now();
      location.hash = hash;
      let settled;
      // One answer often leads to the next question, a frame later.
      for (let calm = 0; calm < 5; calm++) {
        await new Promise(requestAnimationFrame);
        if (document.querySelector('[aria-busy=true]')) [calm, settled] = [0, undefined];
        else settled ??= performance.now();
      }
      return (settled - start) / 1000;
    }, hash);
  }
  return times;
}
