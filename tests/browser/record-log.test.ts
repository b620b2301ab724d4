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
  await tab.waitForTimeout(500);
  await tab.evaluate(() => (window.released = true));
  await Promise.all(writes);
  const both = ['First tab.', 'Second tab.'];
  for (const call of [inFirst, inTab]) await expect.poll(() => noteIn(call)).toEqual(both);

  await app.restart();
  await app.call('open_heap_dump', { path });
  expect(await noteIn(inFirst)).toEqual(both);
  expect((await app.call('agent_log')).sessions).toHaveLength(3);
});
