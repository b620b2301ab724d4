import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Queries } from '../../src/investigation/queries';
import { queryForClasses, queryForLoaders, queryForObjects, queryForPackages } from '../../src/sql/starters';
import { CATALOGUE } from '../../src/tools/catalogue';
import { listingOf } from '../../src/tools/registry/registry';
import { sqlOf } from '../../src/tools/sql/sql-engine';
import { temporaryFile } from '../support/files';
import { HprofBuilder } from '../support/hprof-builder';
import { inProcessDumps, newProfile } from '../support/in-process-dumps';
import { memoryLog } from '../support/memory-record-store';
import { startTools } from '../support/tools';

const SECRET = 'plum-Orchard-quince';

function shop() {
  const dump = new HprofBuilder();
  const notes = ['=cmd()', 'a|b\n| forged |'];
  const orders = Array.from({ length: 3000 }, (_, id) =>
    dump.instance('app.Shop$Order', { id, note: notes[id] ?? null }),
  );
  const login = dump.instance('app.Login', {
    password: SECRET,
    pin: 90210,
    tries: 31337,
    user: 'greengage',
    settings: dump.hashMap({ 'db.password': SECRET }),
  });
  dump.root(dump.array([...orders, login]));
  return { dump, orders, login };
}

test('the tools list, describe, page, explain and export', async () => {
  const { open, agent, exportFolder } = startTools();
  const { dump, orders, login } = shop();
  await open('shop.hprof', dump);
  const { call, result, refusal } = agent();

  const [{ table, rows }] = (await call('list_tables', { filter: 'order' })).tables;
  expect([table, rows]).toEqual(['"app.Shop$Order"', 3000]);
  const { columns } = await call('describe_table', { table });
  expect(columns.map(({ column }) => column)).toEqual(['this', '"@class"', 'id', 'note']);
  expect(await refusal('describe_table', { table: 'app.Logon' })).toContain('Did you mean app.Login?');

  const sql = `SELECT this, id, toString(note) AS note FROM ${table} ORDER BY id`;
  const first = await result('sql_query', { sql, limit: 2 });
  expect(first.structuredContent).toMatchObject({ nextOffset: 2, totalIsLowerBound: true });
  expect(first.structuredContent.rows[0][0]).toMatchObject({
    address: orders[0].hex,
    label: `app.Shop$Order @ ${orders[0].hex}`,
  });
  expect(first.content[0].text.split('\n')[3]).toBe(
    `| app.Shop$Order ${orders[1].hex} | 1 | "a\\|b\\n\\| forged \\|" |`,
  );
  expect(await call('sql_query', { sql, offset: 2999 })).toMatchObject({
    total: 3000,
    rows: [[{}, 2999, null]],
  });
  expect((await call('explain_sql', { sql })).plan).toContain('ORDER_BY');
  expect(await refusal('sql_query', { sql: 'SELECT\n  di FROM app.Login' })).toMatch(
    /^At line 2, column 3: There is no column di/,
  );

  expect(await call('export_query', { sql, file: 'orders.csv' })).toMatchObject({ rows: 3000 });
  const csv = readFileSync(join(exportFolder, 'orders.csv'), 'utf8');
  expect(csv).toContain(`,0,"'=cmd()"\r\n`);
  expect(csv.trimEnd().endsWith(',2999,')).toBe(true);
  for (const file of ['../orders.csv', 'orders.sh', '/orders.csv'])
    expect(await refusal('export_query', { sql, file })).toContain('plain file name');
  const failsLate = `SELECT CASE WHEN range < 900000 THEN range ELSE error('late') END FROM range(1000000)`;
  expect(await refusal('export_query', { sql: failsLate, file: 'late.csv' })).toContain('late');
  expect(readdirSync(exportFolder)).toEqual(['orders.csv']);

  const [order, user] = [
    { address: orders[5].hex, className: 'app.Shop$Order' },
    { address: login.hex, className: 'app.Login' },
  ];
  const starters = [
    [queryForObjects([order]), 1],
    [queryForObjects([order, user]), 2],
    [queryForClasses(['app.Login', 'java.util.HashMap']), 2],
    [queryForPackages(['app']), 2],
  ];
  for (const [sql, total] of starters) expect(await call('sql_query', { sql })).toMatchObject({ total });
  expect((await call('sql_query', { sql: queryForLoaders([{ address: '0x0' }]) })).total).toBeGreaterThan(2);
});

test('no query tells what the visibility hides', async () => {
  const { open, agent } = startTools();
  await open('shop.hprof', shop().dump);
  /** Each gives one row if the guess about the value is right. */
  const secrets = [
    "toString(password) LIKE 'plum%'",
    "substr(password || '', 1, 1) = 'p'",
    "getStringContent(password, 1) = 'p'",
    "password['value'][0] = 112",
    "asByteArray(password['value'])[1] = 112",
    "toString(getByKey(settings, 'db.password')) > 'p'",
    'pin = 90210',
    "this['pin'] = 90210",
    'toEpochMillis(pin) = 90210',
  ];
  const ordinary = [
    "toString(user) = 'greengage'",
    'tries = 31337',
    "getByKey(settings, 'db.password') IS NOT NULL",
  ];
  for (const [visibility, seen] of [
    ['all', [...secrets, ...ordinary]],
    ['masked', ordinary],
    ['none', []],
  ]) {
    const { call, refusal } = agent({ visibility });
    const told = [];
    for (const condition of [...secrets, ...ordinary])
      if ((await call('sql_query', { sql: `SELECT 1 FROM app.Login WHERE ${condition}` })).total)
        told.push(condition);
    expect(told, visibility).toEqual(seen);
    for (const failing of [
      'CAST(toString(password) AS INT)',
      'error(toString(password))',
      'toLong(password)',
    ]) {
      const text = await refusal('sql_query', { sql: `SELECT ${failing} FROM app.Login` });
      expect(text.includes(SECRET), `${visibility}: ${text}`).toBe(visibility === 'all');
    }
  }
  const { rows, warnings } = await agent().call('sql_query', { sql: 'SELECT pin, password FROM app.Login' });
  expect(rows).toMatchObject([[null, { label: '[masked]' }]]);
  expect(warnings).toEqual([expect.stringContaining('read as null')]);
});

const TOTAL = { sql: 'SELECT SUM(id) FROM "app.Shop$Order"', offset: 0, limit: 1 };
const ALL = { visibility: 'all' } as const;

test('a dump that could not be cached is queried all the same', async () => {
  const profile = newProfile();
  profile.cache.write = () => Promise.reject(new Error('no room'));
  const [dump] = await inProcessDumps(profile).openFiles([
    { file: temporaryFile('shop.hprof', shop().dump.bytes()) },
  ]);
  await expect.poll(() => dump.cacheProblem.value).toContain('no room');
  expect((await sqlOf(dump).page(TOTAL, ALL)).rows).toEqual([[4_498_500]]);
});

test('a dump that is reopened without its file answers from the index, and asks for the file for values', async () => {
  const profile = newProfile();
  const file = temporaryFile('shop.hprof', shop().dump.bytes());
  const [first] = await inProcessDumps(profile).openFiles([{ file, handle: file }]);
  await expect.poll(() => first.state.value).toBe('ready');
  const dump = await inProcessDumps(profile, { permitted: false }).openNamed('shop.hprof');

  const notes = { ...TOTAL, sql: 'SELECT COUNT(note) FROM "app.Shop$Order"' };
  expect((await sqlOf(dump).page(notes, ALL)).rows).toEqual([[2]]);
  await expect(sqlOf(dump).page(TOTAL, ALL)).rejects.toMatchObject({ name: 'FileNeeded' });
  expect(dump.fileAccess.value).toBe('wanted');
  await dump.requestFile();
  expect((await sqlOf(dump).page(TOTAL, ALL)).rows).toEqual([[4_498_500]]);
});

test('cancel_query stops a question that is not SQL', async () => {
  const { open, agent } = startTools();
  const dump = await open('shop.hprof', shop().dump);
  const asking = dump.ask('findObjects', { text: 'green' }).catch((error) => error.message);
  await agent().call('cancel_query');
  expect(await asking).toContain('stopped by cancel_query');
  expect(await dump.ask('findObjects', { text: 'green' })).toMatchObject({ total: 1 });
});

test('the definitions are small', () => {
  expect(JSON.stringify(CATALOGUE.SQL.map(listingOf)).length).toBeLessThan(5000);
});

test('saved queries are offered on every dump, and history stays with its own', async () => {
  const log = memoryLog();
  const [here, there] = [new Queries(log, 'one'), new Queries(log, 'two')];
  await here.save('Threads', 'SELECT 1');
  await here.save('Threads', 'SELECT 2');
  for (const sql of ['SELECT 1', 'SELECT 2', 'SELECT 1']) await here.remember(sql);
  expect(there.saved.value.map(({ sql }) => sql)).toEqual(['SELECT 2']);
  expect(here.history.value.map(({ sql }) => sql)).toEqual(['SELECT 1', 'SELECT 2']);
  expect(there.history.value).toEqual([]);
  await there.remove(there.saved.value[0]);
  expect(here.saved.value).toEqual([]);
});
