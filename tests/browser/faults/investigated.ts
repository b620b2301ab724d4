import { expect } from 'vitest';
import { dumpHolding } from '../../support/small-dumps';
import type { App } from '../../support/app';
import { temporaryFile } from '../../support/files';

export const NAME = 'heap.hprof';
/** Large enough that the text lies outside the pages that opening reads. */
export const { bytes, holder } = dumpHolding('first text', 1 << 20);

export const textIn = async (app: App) => (await app.call('find_objects', { text: ' text' })).objects[0].text;

export async function record(app: App) {
  await app.call('take_note', { place: holder, text: 'Keep me' });
  await app.call('set_verdict', { object: holder, verdict: 'STUCK', reason: 'It was closed' });
}

/** Opens the dump, waits until it is cached, and records a note and a verdict. */
export async function investigate(app: App, content: Uint8Array = bytes) {
  const file = temporaryFile(NAME, content);
  await app.open(file);
  await app.waitForDump(NAME, 'ready');
  await record(app);
  return file;
}

/** The note and the verdict are there, and the sizes are this dump's. */
export async function expectNothingLost(app: App) {
  expect((await app.call('read_notes', { place: holder })).notes).toMatchObject([
    { place: holder, text: 'Keep me' },
  ]);
  const { steps } = await app.call('chain_from_gc_root', { object: holder });
  expect(steps.at(-1)).toMatchObject({ className: 'app.Holder', verdict: 'STUCK' });
  expect(steps.at(-1).retainedBytes).toBeGreaterThan(1 << 20);
}

/** Gives the dump its file. */
export async function dropAgain(app: App, file: string) {
  await app.drop(file);
  await expect.poll(() => textIn(app)).toBe('first text');
}

export async function newTab(app: App) {
  const tab = await app.context.newPage();
  await tab.goto(app.url);
  await tab.getByRole('link', { name: 'Storage' }).first().waitFor();
  return tab;
}

export const dumpWorkers = ({ page }: App) => page.workers().filter((worker) => /\/dump-/.test(worker.url()));
