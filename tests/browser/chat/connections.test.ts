import { readFileSync } from 'node:fs';
import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { call, startModelServer } from '../../chat/model-server';
import { shopDump, showScreen, textOf } from '../window/shop';
import { connections, conversation, fillConnection, openChat, press, replied, save, send } from './chatting';

const problem = (page: Page) => textOf(connections(page).getByRole('alert'));

test.each([false, true])(
  'each failure to connect is named, with its remedy (first visit: %s)',
  async (firstVisit) => {
    const { app, page, server } = await openChat([], { firstVisit });
    const stopped = await startModelServer();
    stopped.stop();
    await fillConnection(page, 'Ollama', stopped.url);
    await problem(page).toMatch(/not running.*ollama serve/);

    server.cors = false;
    await fillConnection(page, 'Ollama', server.url);
    await problem(page).toContain(`(CORS). Restart Ollama with OLLAMA_ORIGINS=${app.host.origin}`);

    server.cors = true;
    await press(connections(page), 'List');
    await connections(page).getByLabel('Model').selectOption('poet');
    await press(connections(page), 'Save');
    await problem(page).toContain('poet cannot call tools');

    server.key = 'sk-the-right-key';
    await fillConnection(page, 'OpenAI-compatible', `${server.url}/v1`, 'sk-the-wrong-key');
    await problem(page).toContain('did not accept the API key');
    await connections(page).getByLabel('API key').fill(server.key);
    await save(page);
  },
);

test('a public page that is denied the local network says so, and connects once it is allowed', async () => {
  const flags = ({ origin }) => [`--ip-address-space-overrides=${new URL(origin).host}=public`];
  const { app, page, server } = await openChat([], { flags });
  // Granting a list denies whatever is not on it.
  await app.context.grantPermissions([], { origin: app.host.origin });
  await fillConnection(page, 'Ollama', server.url);
  await problem(page).toContain('denied this page permission');
  await app.context.grantPermissions(['local-network-access'], { origin: app.host.origin });
  server.cors = false;
  await press(connections(page), 'List');
  await problem(page).toContain('CORS');
  server.cors = true;
  await press(connections(page), 'List');
  await save(page);
});

test('a remote model gets nothing without consent, and the key goes only to its server', async () => {
  const KEY = 'sk-or-0123456789';
  const { file, settings } = shopDump();
  const look = call('describe_object', { object: settings.hex });
  const { app, page, server } = await openChat([look, { text: 'Hidden.' }, look, { text: 'Shown.' }], {
    file,
  });
  const other = await startModelServer();
  const stored = () => page.evaluate(() => JSON.stringify(localStorage));
  const consent = page.getByRole('dialog', { name: 'What may this model see?' });

  await send(page, 'What is the motto?');
  await connections(page).waitFor();
  await fillConnection(page, 'OpenRouter', `${server.url}/v1`, KEY);
  await save(page);
  await press(consent, 'Cancel');
  expect([server.chats, await page.getByLabel('Ask about this heap').inputValue()]).toEqual([
    [],
    'What is the motto?',
  ]);
  await press(page, 'Send');
  await press(consent, 'Allow');
  await replied(page, 1);
  expect(JSON.stringify(server.chats)).toMatch(/motto.*java.lang.String/);
  expect(JSON.stringify(server.chats)).not.toContain('onerror');
  await conversation(page).getByLabel('Heap values that it sees').selectOption('all');
  await send(page, 'And now?');
  await replied(page, 2);
  expect(JSON.stringify(server.chats.at(-1))).toContain('onerror');
  expect(server.requests.at(-1)!.headers.authorization).toBe(`Bearer ${KEY}`);

  expect(await stored()).not.toContain(KEY);
  await press(page, 'Connections');
  await connections(page).getByLabel('Remember the key').check();
  await press(connections(page), 'Save');
  await expect.poll(stored).toContain(KEY);
  await fillConnection(page, 'OpenRouter', `${other.url}/v1`);
  await expect.poll(() => other.requests.length).toBeGreaterThan(0);
  expect(JSON.stringify(other.requests)).not.toContain(KEY);
  await press(connections(page), 'Forget this connection');
  await press(connections(page), 'Cancel');
  expect(await stored()).not.toContain(KEY);

  await showScreen(app, 'Notes');
  const [download] = await Promise.all([page.waitForEvent('download'), press(page, 'Export')]);
  const exported = readFileSync(await download.path(), 'utf8');
  expect(exported).toContain('What is the motto?');
  expect(exported).not.toContain(KEY);
});
