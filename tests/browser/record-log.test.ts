import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { openApp } from '../support/app';
import { connectClient } from '../support/browser/mcp-client';
import { SAMPLE } from '../support/files';

const path = 'sample.hprof.gz';

test('two tabs share notes live, rewrite one at once without loss, and keep it over a restart', async () => {
  const app = await openApp();
  await app.open(SAMPLE);
  await app.waitForDump(path, 'ready');
  const tab = await app.context.newPage();
  await tab.goto(app.url);
  const client = await connectClient(tab);
  const inTab = async (name, args = {}) =>
    (await client.callTool({ name, arguments: { reason: 'a test', ...args } })).structuredContent;
  await inTab('open_heap_dump', { path });
  const noteIn = async (call) => (await call('read_notes')).notes[0]?.text.split('\n\n').sort();
  const inFirst = app.call.bind(app);

  expect(await noteIn(inTab)).toBeUndefined();
  await inFirst('take_note', { place: 'overview', text: 'Shared.' });
  await expect.poll(() => noteIn(inTab)).toEqual(['Shared.']);

  for (const call of [inFirst, inTab]) await call('show', { place: 'overview' });
  // A transaction that stays open holds back both writes, so neither tab can have seen the other's.
  await tab.evaluate(async () => {
    const opening = indexedDB.open('holdfast-records');
    await new Promise((opened) => (opening.onsuccess = opened));
    const store = opening.result.transaction('records', 'readwrite').objectStore('records');
    const hold = () => !window.released && (store.count().onsuccess = hold);
    hold();
  });
  const writes = [
    inFirst('take_note', { place: 'overview', text: 'First tab.', replace: true }),
    inTab('take_note', { place: 'overview', text: 'Second tab.', replace: true }),
  ];
  await app.page.getByText('First tab.').waitFor();
  await tab.getByText('Second tab.').waitFor();
  await tab.evaluate(() => (window.released = true));
  await Promise.all(writes);
  const both = ['First tab.', 'Second tab.'];
  for (const call of [inFirst, inTab]) await expect.poll(() => noteIn(call)).toEqual(both);

  await app.restart();
  await app.call('open_heap_dump', { path });
  expect(await noteIn(inFirst)).toEqual(both);
  expect((await app.call('agent_log')).sessions).toHaveLength(3);
});

test('a log stored by version 1 is shown with its conclusion, and links to a dump that is not open', async () => {
  const frozen = new URL('../investigation/version-1.holdfast.txt', import.meta.url);
  const { records } = JSON.parse(readFileSync(frozen, 'utf8'));
  const call = records.find(({ kind }) => kind === 'agent-call');
  const conclusion = { faultyReference: 'Holder.activity', rootCause: 'Nothing clears it in onDestroy.' };
  records.push({ ...call, id: `${call.id}2`, verb: 'Concluded about', conclusion });

  const { page } = await openApp({ firstVisit: true });
  await page.evaluate(async (records) => {
    indexedDB.deleteDatabase('holdfast-records');
    const opening = indexedDB.open('holdfast-records', 1);
    opening.onupgradeneeded = () => {
      const store = opening.result.createObjectStore('records', { keyPath: 'id' });
      store.createIndex('dump', 'dump');
      store.createIndex('kindAndDump', ['kind', 'dump']);
      for (const record of records) store.put(record);
    };
    await new Promise((opened) => (opening.onsuccess = opened));
    opening.result.close();
  }, records);
  await page.getByRole('link', { name: 'Agent logs' }).click();
  await page.getByText('Holder.activity is at fault. Nothing clears it in onDestroy.').waitFor();
  const link = page.getByRole('link', { name: 'MainActivity 0x12d368b8' }).first();
  expect(await link.getAttribute('href')).toBe('#/l%C3%A4ck.hprof~3fa9c1/object/0x12d368b8');
});
