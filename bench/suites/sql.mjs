// Queries on a warm engine, each the first to read what it reads, beside the time to open the dump.
import { basename } from 'node:path';
import { jvmDump } from '../dumps/jvm-dumps.mjs';
import {
  bestOf,
  callPatiently,
  inSeconds,
  measurePeer,
  openAndAsk,
  ratio,
  secondsFor,
  table,
  withApp,
} from '../harness.mjs';

const COMMON_STRINGS =
  'SELECT toString(this), COUNT(*) AS copies FROM java.lang.String GROUP BY toString(this) ORDER BY copies DESC LIMIT 20';
const SMALL_AND_LARGE = [
  'Workloads$Helpdesk',
  'Workloads$Ticket',
  'java.lang.String',
  'java.lang.Class',
  'byte[]',
];

/** A figure is that of the slowest of its queries. */
const FIGURES = [
  ['LIMIT 10 from a class', SMALL_AND_LARGE.map((name) => `SELECT * FROM "${name}" LIMIT 10`)],
  ['ORDER BY this, all strings', ['SELECT this FROM java.lang.String ORDER BY this']],
  [
    'A join by reference of two million-row classes',
    ['SELECT COUNT(*) FROM "Workloads$Ticket" t JOIN java.time.LocalDate d ON d.this = t.opened'],
  ],
  ['The most common strings', [COMMON_STRINGS]],
  ['The same again', [COMMON_STRINGS]],
  ['The same, with credentials masked', [COMMON_STRINGS], 'Masked'],
  ['The same again, masked', [COMMON_STRINGS], 'Masked'],
];

export default async function sql({ rounds, seed, peers }) {
  const path = await jvmDump('service', 24, { seed });
  const runs = [];
  for (let round = 0; round < rounds; round++) runs.push(await withApp((app) => measure(app, path)));
  const best = (name) => Math.min(...runs.map((run) => run[name]));
  const report = table(
    `SQL: the dump opens in ${inSeconds(best('open'))}, the engine starts in ${inSeconds(best('start'))}`,
  );
  const baselines = [['opening', best('open')]];
  for (const { name, command } of peers)
    baselines.push([name, (await bestOf(rounds, () => measurePeer(command, path))).seconds]);
  for (const [name] of FIGURES) {
    const ratios = baselines.map(([baseline, seconds]) => [`Over ${baseline}`, ratio(best(name), seconds)]);
    report({ Query: name, Time: inSeconds(best(name)), ...Object.fromEntries(ratios) });
  }
}

/** The window sees every value. An agent's are masked, unless the person says otherwise as this does. */
async function allow({ page }, visibility) {
  await page.getByRole('button', { name: /agents? connected/i }).click();
  const connection = page.getByRole('dialog').getByRole('listitem').filter({ hasText: 'holdfast-tests' });
  await connection.getByRole('button', { name: visibility }).click();
  await page.keyboard.press('Escape');
}

async function measure(app, path) {
  const timed = (sql) =>
    secondsFor(async () => {
      const { isError, content } = await callPatiently(app, 'sql_query', { sql });
      if (isError) throw new Error(content[0].text);
    });
  const seconds = { open: await openAndAsk(app, path) };
  await app.waitForDump(basename(path), 'ready');
  seconds.start = await timed('SELECT * FROM java.lang.Thread');
  for (const [name, queries, visibility = 'All'] of FIGURES) {
    await allow(app, visibility);
    seconds[name] = 0;
    for (const query of queries) seconds[name] = Math.max(seconds[name], await timed(query));
  }
  return seconds;
}
