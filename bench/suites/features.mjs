// Every tool and every screen, the first time that it is asked: at two sizes, fresh and reopened from the cache.
// Then each tool's worst time on heaps of other shapes.
import { basename } from 'node:path';
import { jvmDump } from '../dumps/jvm-dumps.mjs';
import { callPatiently, inSeconds, openAndAsk, ratio, secondsFor, table, withApp } from '../harness.mjs';

const SIZES = [2.4, 24];
const OTHER_SHAPES = { compiler: 10, tangle: 5, chains: 6 };
const STRINGS = 'SELECT toString(this), retainedSize(this) FROM java.lang.String LIMIT 10';

/** Opening and closing are timed by other suites, and these two need a phone. */
const NOT_TIMED = ['open_heap_dump', 'close_heap_dump', 'list_devices', 'dump_heap'];

/** What a click or a hover asks. Everything else may take as long as the open. */
const CLICKS =
  /^(describe_object|list_references|collection_contents|chain_from_gc_root|dominator_tree|histogram|object)\b/;
const LONGEST_CLICK = 0.05;
const MOST_GROWTH = 15;

/** The arguments of the tools that need some. A tool that is not here is called without. */
const argumentsFor = ({ className, object, collection, baseline }) => ({
  find_objects: { className },
  immediate_dominators: { className: 'java.lang.String' },
  retained_set: { className },
  compare_dumps: { baseline },
  describe_object: { object },
  list_references: { object, direction: 'incoming' },
  collection_contents: { object: collection, limit: 100 },
  chain_from_gc_root: { object },
  ways_held: { object },
  plan_fix: { object },
  set_verdict: { object, verdict: 'STUCK' },
  clear_verdict: { object },
  conclude: { object, rootCause: 'None: this may be refused, after the same work.' },
  take_note: { place: object, text: 'A note' },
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
    for (const name of Object.keys(large.fresh)) {
      const growth = Math.max(...['fresh', 'reopened'].map((run) => large[run][name] / small[run][name]));
      const isTooSteep = growth > MOST_GROWTH && slowerOf(large, name) > LONGEST_CLICK;
      report({
        Name: name,
        '2.4M: fresh / reopened': bothOf(small, name),
        '24M: fresh / reopened': bothOf(large, name),
        'Of the open': ratio(slowerOf(large, name), large.open),
        'Ten times the objects': ratio(growth, 1),
        Misses: [...missesOf(large, name), ...(isTooSteep ? [`${MOST_GROWTH}×`] : [])].join(', '),
      });
    }
  }

  const report = table('Other shapes: the slowest tools, and all that miss a limit, in ms');
  for (const [shape, millions] of Object.entries(OTHER_SHAPES)) {
    const run = await measure(await jvmDump(shape, millions, { seed }), paths[0], timeTools, commonestObject);
    const names = Object.keys(run.fresh).sort((a, b) => slowerOf(run, b) - slowerOf(run, a));
    for (const name of names.filter((name, place) => place < 3 || missesOf(run, name).length > 0)) {
      report({
        Heap: `${shape} ${millions}M`,
        Name: name,
        'Fresh / reopened': bothOf(run, name),
        'Of the open': ratio(slowerOf(run, name), run.open),
        Misses: missesOf(run, name).join(', '),
      });
    }
  }
}

const bothOf = ({ fresh, reopened }, name) =>
  [fresh, reopened].map((times) => Math.round(1000 * times[name])).join(' / ');
const slowerOf = ({ fresh, reopened }, name) => Math.max(fresh[name], reopened[name]);

function missesOf(run, name) {
  const [limit, label] = CLICKS.test(name) ? [LONGEST_CLICK, '50 ms'] : [run.open, 'the open'];
  return slowerOf(run, name) > limit ? [label] : [];
}

function measure(path, otherPath, timeAll, findSubjects = ticketAndMap) {
  return withApp(async (app) => {
    const heapDump = basename(path);
    const open = await openAndAsk(app, path);
    await app.waitForDump(heapDump, 'ready');
    const subjects = { ...(await findSubjects(app)), heapDump, otherPath };
    const fresh = await timeAll(app, subjects);
    await app.call('close_heap_dump', { heapDump });
    await app.call('open_heap_dump', { path: heapDump });
    return { open, fresh, reopened: await timeAll(app, subjects) };
  });
}

/** The largest map, and a ticket deep in the heap, found without warming what will be timed. */
async function ticketAndMap(app) {
  const below = async (object) => (await app.call('dominator_tree', { object, maxDepth: 1 })).children;
  let [node] = await below();
  while (node.className !== 'Workloads$Helpdesk') [node] = await below(node.address);
  const fieldOf = async (object, name) =>
    (await app.call('describe_object', { object })).fields.find((field) => field.name === name).value.address;
  const collection = await fieldOf(node.address, 'openTickets');
  const object = await fieldOf(await fieldOf(collection, 'tail'), 'value');
  return { className: 'Workloads$Ticket', collection, object };
}

/** A middling instance of the commonest class, and the largest array. */
async function commonestObject(app) {
  const [{ className, objects }] = (await app.call('histogram', { sortBy: 'objects' })).rows;
  const find = async (className, offset) =>
    (await app.call('find_objects', { className, exactMatch: true, offset, limit: 1 })).objects[0].address;
  return {
    className,
    object: await find(className, objects >> 1),
    collection: await find('java.lang.Object[]', 0),
  };
}

async function timeTools(app, { heapDump, otherPath, ...subjects }) {
  const baseline = basename(otherPath);
  const known = argumentsFor({ ...subjects, baseline });
  const { tools } = await (await app.client()).listTools();
  const times = {};
  async function time(label, name, given) {
    const { properties } = tools.find((tool) => tool.name === name).inputSchema;
    const args = { ...given, ...('heapDump' in properties && { heapDump }) };
    times[label] = await secondsFor(async () => {
      const { isError, content } = await callPatiently(app, name, args);
      if (isError && name !== 'conclude') throw new Error(`${label}: ${content[0].text}`);
    });
  }
  for (const { name } of tools) {
    if (!NOT_TIMED.includes(name) && name !== 'compare_dumps') await time(name, name, known[name]);
  }
  await time('collection_contents, next page', 'collection_contents', {
    ...known.collection_contents,
    offset: 100,
  });
  await time('find_objects by text', 'find_objects', { text: 'Reply 4999' });
  for (const { name } of (await app.call('run_inspection', { heapDump })).inspections)
    await time(`run_inspection ${name}`, 'run_inspection', { name });

  // Comparing needs a second dump, whose opening would disturb the others.
  await app.open(otherPath);
  await app.waitForDump(baseline, 'ready');
  await time('compare_dumps', 'compare_dumps', known.compare_dumps);
  await app.call('close_heap_dump', { heapDump: baseline });
  return times;
}

/** From following a link until nothing on the screen is still loading. */
async function timeScreens({ page }, { object }) {
  const listed = await page
    .locator('nav.sidebar a')
    .evaluateAll((links) => links.map((link) => link.hash).filter((hash) => hash.includes('~')));
  const dump = listed[0].slice(0, listed[0].lastIndexOf('/'));
  const times = {};
  for (const hash of [...listed.slice(1), `${dump}/object/${object}`, listed[0]]) {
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
