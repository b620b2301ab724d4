import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Client } from '@modelcontextprotocol/client';
import { type BrowserContext, chromium, type Page } from 'playwright-core';
import { expect, onTestFinished } from 'vitest';
import { findChromium } from './browser/chromium';
import { connectClient } from './browser/mcp-client';
import { startStaticHost, type StaticHost } from './browser/static-host';
import { PROJECT } from './files';

export const DIST = join(PROJECT, 'dist');
const FLAGS = [
  '--enable-features=WebMCP',
  // Replaces Playwright's own list, under which service workers fail in cross-site frames.
  '--disable-features=Translate,MediaRouter,OptimizationHints',
  '--disable-gpu',
  '--disable-quic',
];

export interface AppOptions {
  /** Stays on the page as first loaded: no isolation, so no shared memory. */
  firstVisit?: boolean;
  colorScheme?: 'light' | 'dark';
  viewport?: { width: number; height: number };
  /** More of Chromium's. */
  flags?: (host: StaticHost) => string[];
  /** Changes what the host serves before the browser starts. */
  prepare?: (host: StaticHost) => void;
}

/** The built app in a new browser profile, for the running test. The test fails if a page reports an error. */
export async function openApp(options: AppOptions = {}) {
  const app = new App(options);
  onTestFinished(() => app.stop());
  return app.start();
}

/** To share one app among a file's tests, `start` it in `beforeAll` and `stop` it in `afterAll`. */
export class App {
  host!: StaticHost;
  context!: BrowserContext;
  page!: Page;
  /** Uncaught errors and policy violations. A test that causes one on purpose takes it out. */
  readonly errors: string[] = [];
  readonly #profile = mkdtempSync(join(tmpdir(), 'holdfast-test-profile-'));
  #client: { page: Page; document: number; connected: Promise<Client> } | undefined;

  constructor(private readonly options: AppOptions = {}) {}

  get url() {
    return this.host.url;
  }

  async start() {
    if (!existsSync(join(DIST, 'index.html')))
      throw new Error('There is no dist/index.html: run npm run build.');
    this.host = await startStaticHost(DIST);
    this.options.prepare?.(this.host);
    await this.#launch();
    if (!this.options.firstVisit) {
      await this.serviceWorkerReady();
      await this.page.reload();
    }
    return this;
  }

  async #launch() {
    const { colorScheme, viewport = { width: 1440, height: 900 } } = this.options;
    this.context = await chromium.launchPersistentContext(this.#profile, {
      executablePath: findChromium(),
      args: [...FLAGS, ...(this.options.flags?.(this.host) ?? [])],
      colorScheme,
      viewport,
    });
    this.context.setDefaultTimeout(60_000);
    this.context.on('weberror', (thrown) => this.errors.push(thrown.error().stack || String(thrown.error())));
    await this.context.addInitScript(() =>
      addEventListener('securitypolicyviolation', ({ effectiveDirective, blockedURI, sourceFile }) =>
        reportError(new Error(`${effectiveDirective} blocked ${blockedURI} in ${sourceFile}`)),
      ),
    );
    this.page = this.context.pages()[0];
    await this.page.goto(this.url);
  }

  async serviceWorkerReady() {
    await this.page.waitForFunction(() => navigator.serviceWorker.controller?.state === 'activated');
  }

  /** Quits the browser and starts it again on the same profile. */
  async restart({ offline = false } = {}) {
    await this.context.close();
    if (offline) this.host.stop();
    await this.#launch();
  }

  async stop() {
    await this.context?.close();
    this.host?.stop();
    rmSync(this.#profile, { recursive: true, force: true, maxRetries: 5 });
    expect(this.errors, 'errors in the page').toEqual([]);
  }

  /** Drags files in from the desktop, so the page gets real handles. */
  async drop(...files: string[]) {
    await this.page.locator('#app > *').first().waitFor({ state: 'attached' });
    const devtools = await this.context.newCDPSession(this.page);
    const { width, height } = this.page.viewportSize()!;
    const data = { files: files.map((file) => resolve(file)), items: [], dragOperationsMask: 1 };
    for (const type of ['dragEnter', 'dragOver', 'drop'] as const) {
      await devtools.send('Input.dispatchDragEvent', { type, data, x: width / 2, y: height / 2 });
    }
    await devtools.detach();
  }

  /** Drops a dump and waits until it is readable. */
  async open(file: string, options = {}) {
    await this.drop(file);
    await this.waitForDump(basename(file));
    return this.call('open_heap_dump', { path: basename(file), ...options });
  }

  /** Waits until a dump of this file name is listed, and in `state` if given. */
  async waitForDump(name: string, state?: 'indexing' | 'saving' | 'ready' | 'failed', timeoutMs = 60_000) {
    for (const deadline = Date.now() + timeoutMs; ; await sleep(20)) {
      const { dumps } = await this.call('open_heap_dumps');
      const dump = dumps.find(({ heapDump }) => heapDump === name || heapDump.startsWith(`${name}~`));
      if (dump && (!state || dump.state === state)) return dump;
      if (Date.now() > deadline)
        throw new Error(`${name} is not ${state ?? 'listed'}: ${JSON.stringify(dumps)}`);
    }
  }

  /** The official MCP client, connected over postMessage to the document that `page` shows now. */
  async client() {
    const { page } = this;
    const document = await page.evaluate(() => performance.timeOrigin);
    if (this.#client?.page !== page || this.#client.document !== document) {
      this.#client = { page, document, connected: connectClient(page) };
    }
    return this.#client.connected;
  }

  /** A tool's whole result. */
  async result(name: string, args = {}): Promise<any> {
    return (await this.client()).callTool({ name, arguments: { reason: 'a test', ...args } });
  }

  /** A tool's structured answer. A refusal throws. */
  async call(name: string, args = {}) {
    const { isError, content, structuredContent } = await this.result(name, args);
    if (isError) throw new Error(`${name} was refused: ${content[0].text}`);
    return structuredContent;
  }

  /** The text of a refusal. An answer throws. */
  async refusal(name: string, args = {}): Promise<string> {
    const { isError, content } = await this.result(name, args);
    if (!isError) throw new Error(`${name} was not refused: ${content[0].text}`);
    return content[0].text;
  }
}
