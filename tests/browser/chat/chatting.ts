import type { Page } from 'playwright-core';
import { expect } from 'vitest';
import { startModelServer, type Script } from '../../chat/model-server';
import { openApp, type AppOptions } from '../../support/app';
import { SAMPLE } from '../../support/files';
import { showScreen } from '../window/shop';

export const conversation = (page: Page) => page.getByRole('region', { name: 'Conversation' });
export const visuals = (page: Page) => page.getByRole('region', { name: 'Visual analysis' });
export const connections = (page: Page) => page.getByRole('dialog', { name: 'Connections' });
export const press = (scope: Pick<Page, 'getByRole'>, name: string) =>
  scope.getByRole('button', { name, exact: true }).click();

export async function openChat(
  script: Script = [],
  { file = SAMPLE, ...options }: AppOptions & { file?: string } = {},
) {
  const server = await startModelServer(script);
  const app = await openApp(options);
  await app.drop(file);
  await app.page.getByRole('heading', { name: 'Overview', level: 1 }).waitFor();
  await showScreen(app, 'Chat');
  return { app, page: app.page, server };
}

/** The address goes in before anything else is touched, so that no provider's usual one is ever asked. */
export async function fillConnection(page: Page, provider: string, url: string, key?: string) {
  if (!(await connections(page).isVisible())) await press(page, 'Connections');
  await connections(page).getByLabel('Provider').selectOption({ label: provider });
  await connections(page).getByLabel('Server URL').fill(url);
  expect(await connections(page).getByLabel('Server URL').inputValue()).toBe(url);
  if (key) await connections(page).getByLabel('API key').fill(key);
}

export async function save(page: Page, model = 'coder') {
  await connections(page).getByLabel('Model').selectOption(model);
  await press(connections(page), 'Save');
  await connections(page).waitFor({ state: 'detached' });
}

export async function connect(page: Page, url: string, model?: string) {
  await fillConnection(page, 'Ollama', url);
  await save(page, model);
}

export async function send(page: Page, question: string) {
  await page.getByLabel('Ask about this heap').fill(question);
  await page.keyboard.press('Enter');
}

export const replied = (page: Page, replies: number) =>
  expect.poll(() => page.getByRole('button', { name: 'Run details' }).count()).toBe(replies);
