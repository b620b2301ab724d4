import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { App, openApp } from '../../support/app';
import { SAMPLE } from '../../support/files';

const SESSIONS = { sql: 'SELECT COUNT(*), COUNT(toString(this)) FROM shop.Session' };
const ENDLESS = {
  recursion: 'WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT 1 - i FROM n) SELECT COUNT(*) FROM n',
  'cross join': `SELECT 1 FROM java.lang.String a, java.lang.String b, java.lang.String c
    WHERE getId(a.this) + getId(b.this) + getId(c.this) < 0`,
  'regular expression': `SELECT COUNT(*) FROM range(1000000)
    WHERE regexp_full_match(repeat('ab', 200000) || range, '((a|b)*a(a|b){200})*c')`,
};

describe('after each of these the dump is open and the next query works', () => {
  const app = new App();
  beforeAll(async () => {
    await (await app.start()).open(SAMPLE);
    await app.call('sql_query', SESSIONS);
  });
  afterEach(async () => {
    expect((await app.call('sql_query', SESSIONS)).rows).toEqual([[1200, 1200]]);
    await expect
      .poll(() => app.page.workers().filter((worker) => /\/sql-/.test(worker.url())).length)
      .toBe(1);
  });
  afterAll(() => app.stop());

  test.each(Object.entries(ENDLESS))('an endless %s stops at its timeout', async (_, sql) => {
    expect(await app.refusal('sql_query', { sql, timeoutSeconds: 1 })).toContain('timed out');
  });

  test('cancel_query stops a query, and the dump answers others meanwhile', async () => {
    await app.page.getByRole('link', { name: 'Histogram', exact: true }).waitFor();
    const running = app.refusal('sql_query', { sql: ENDLESS['cross join'] });
    await app.page.getByRole('link', { name: 'Histogram', exact: true }).click();
    await app.page.getByRole('grid', { name: 'Histogram' }).getByRole('link').first().waitFor();
    await app.call('cancel_query');
    expect(await running).toContain('stopped by cancel_query');
  });

  test('a query that exhausts memory is an error', async () => {
    const sql = `SELECT COUNT(DISTINCT repeat('x', 100000) || range) FROM range(1000000)`;
    expect(await app.refusal('sql_query', { sql })).toContain('memory');
  });

  test('files, the network, extensions and settings are out of reach', async () => {
    const requests = [];
    app.context.on('request', (request) => requests.push(request.url()));
    for (const sql of [
      `SELECT * FROM read_text('${app.url}index.html')`,
      `SELECT * FROM "${app.url}index.html"`,
      `ATTACH '${app.url}index.html' AS other`,
      'LOAD json',
      "SELECT json_valid('1')",
      "SELECT '1'::JSON",
      'SET enable_external_access = true',
      'SELECT 1; SELECT 2',
    ])
      await app.refusal('sql_query', { sql });
    expect(requests).toEqual([]);
  });
});

test('the engine is not loaded before its first use, and that may be offline', async () => {
  const app = await openApp();
  const isStored = async () => {
    const cache = await caches.open((await caches.keys())[0]);
    return (await cache.keys()).some(({ url }) => url.includes('duckdb'));
  };
  await app.open(SAMPLE);
  expect(
    await app.page.evaluate(() =>
      performance
        .getEntriesByType('resource')
        .map(({ name }) => name)
        .join(),
    ),
  ).not.toContain('duckdb');
  await expect.poll(() => app.page.evaluate(isStored)).toBe(true);
  await app.restart({ offline: true });
  await app.open(SAMPLE);
  expect((await app.call('sql_query', SESSIONS)).rows).toEqual([[1200, 1200]]);
});

test('without shared memory it reads a copy, and ends with the dump', async () => {
  const app = await openApp({ firstVisit: true });
  await app.open(SAMPLE);
  expect(await app.page.evaluate(() => crossOriginIsolated)).toBe(false);
  expect((await app.call('sql_query', SESSIONS)).rows).toEqual([[1200, 1200]]);
  await app.call('close_heap_dump');
  await expect.poll(() => app.page.workers().some((worker) => /\/sql-/.test(worker.url()))).toBe(false);
});
