// What the `features` suite times: each tool, and each screen, as a function that resolves to its seconds.
import { basename } from 'node:path';
import { callPatiently } from './harness.mjs';

const STRINGS = 'SELECT toString(this), retainedSize(this) FROM java.lang.String LIMIT 10';

/** Opening and closing are timed by other suites, and these two need a phone. */
const NOT_TIMED = ['open_heap_dump', 'close_heap_dump', 'list_devices', 'dump_heap'];

/** The screens that a click should show at once. The others analyse the whole heap. */
const CLICKED_SCREENS = ['overview', 'map', 'histogram', 'objects', 'object', 'threads'];

/** What a click or a hover asks, by tool and then by case. */
const clicksOn = ({ className, classObject, object, collections, largest }) => ({
  heap_overview: { '': {} },
  histogram: { '': {}, 'by package': { groupBy: 'package' } },
  dominator_tree: { '': {}, 'of the largest collection': { object: largest.address } },
  describe_object: { '': { object } },
  chain_from_gc_root: { '': { object } },
  list_references: {
    '': { object, direction: 'incoming' },
    'to a class': { object: classObject, direction: 'incoming' },
  },
  find_objects: {
    '': { className },
    'of strings': { className: 'java.lang.String', exactMatch: true },
    'far down': { className, offset: 10_000 },
  },
  collection_contents: {
    ...Object.fromEntries(collections.map(({ address, className }) => [className, { object: address }])),
    'last page': { object: largest.address, offset: Math.max(0, largest.size - 50) },
  },
  list_threads: { '': {} },
});

/** The arguments of the other tools that need some. A tool that is not here is called without. */
const argumentsFor = ({ className, object, baseline }) => ({
  immediate_dominators: { className: 'java.lang.String' },
  retained_set: { className },
  compare_dumps: { baseline },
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

/** Timed in the page, from the request's message to the answer's, because the way there from Node is no part of it. */
export async function toolTimers(app, { heapDump, otherPath, ...subjects }) {
  await app.page.evaluate(() =>
    addEventListener('message', ({ data, timeStamp }) => {
      if (data?.type === 'mcp' && data.payload.id !== undefined) window[data.direction] = timeStamp;
    }),
  );
  const baseline = basename(otherPath);
  const [clicks, others] = [clicksOn(subjects), argumentsFor({ ...subjects, baseline })];
  const { tools } = await (await app.client()).listTools();
  const timer = (tool, variant, given, isClick = false) => ({
    name: variant ? `${tool}, ${variant}` : tool,
    isClick,
    async time() {
      const { properties } = tools.find(({ name }) => name === tool).inputSchema;
      const args = { ...given, ...('heapDump' in properties && { heapDump }) };
      const { isError, content } = await callPatiently(app, tool, args);
      if (isError && tool !== 'conclude') throw new Error(`${tool}: ${content[0].text}`);
      return app.page.evaluate(() => (window['server-to-client'] - window['client-to-server']) / 1000);
    },
  });
  const { inspections } = await app.call('run_inspection', { heapDump });
  return [
    ...Object.entries(clicks).flatMap(([tool, cases]) =>
      Object.entries(cases).map(([variant, args]) => timer(tool, variant, args, true)),
    ),
    ...tools
      .filter(({ name }) => !(name in clicks) && !NOT_TIMED.includes(name) && name !== 'compare_dumps')
      .map(({ name }) => timer(name, '', others[name])),
    timer('find_objects', 'by text', { text: 'Reply 4999' }),
    ...inspections.map(({ name }) => timer('run_inspection', name, { name })),
    {
      name: 'compare_dumps',
      // Last, because opening the second dump would disturb the others.
      async time() {
        await app.open(otherPath);
        await app.waitForDump(baseline, 'ready');
        const seconds = await timer('compare_dumps', '', others.compare_dumps).time();
        await app.call('close_heap_dump', { heapDump: baseline });
        return seconds;
      },
    },
  ];
}

/** From following a link until the frame after the screen's last change, with nothing still loading. */
export async function screenTimers({ page }, { object }) {
  const listed = await page
    .locator('nav.sidebar a')
    .evaluateAll((links) => links.map((link) => link.hash).filter((hash) => hash.includes('~')));
  const dump = listed[0].slice(0, listed[0].lastIndexOf('/'));
  return [...listed.slice(1), `${dump}/object/${object}`, listed[0]].map((hash) => {
    const name = hash.slice(dump.length + 1).split('/')[0];
    return {
      name,
      isClick: CLICKED_SCREENS.includes(name),
      async time() {
        await page.locator('nav.sidebar').waitFor();
        return page.evaluate(follow, hash);
      },
    };
  });
}

async function follow(hash) {
  const start = performance.now();
  location.hash = hash;
  let [calm, settled] = [0, undefined];
  const unsettle = () => ([calm, settled] = [0, undefined]);
  const changes = new MutationObserver(unsettle);
  changes.observe(document.body, { subtree: true, childList: true, attributes: true });
  // One answer often leads to the next question, a frame later.
  for (; calm < 5; calm++) {
    await new Promise(requestAnimationFrame);
    if (document.querySelector('[aria-busy=true]')) unsettle();
    else settled ??= performance.now();
  }
  changes.disconnect();
  return (settled - start) / 1000;
}
