import { Client, type JSONRPCMessage, type Transport } from '@modelcontextprotocol/client';
import type { Page } from 'playwright-core';

let connections = 0;

/** Carries the official client's messages into a page, and through `postMessage` as a script there would. */
class PageTransport implements Transport {
  onmessage?: (message: JSONRPCMessage) => void;
  onclose?: () => void;

  constructor(private readonly page: Page) {}

  async start() {
    const receive = `receiveMcp${connections++}`;
    await this.page.exposeFunction(receive, (message: JSONRPCMessage) => this.onmessage?.(message));
    await this.page.evaluate(
      (receive) =>
        new Promise<void>((ready, fail) => {
          const probe = {
            channel: 'mcp-default',
            type: 'mcp',
            direction: 'client-to-server',
            payload: 'mcp-check-ready',
          };
          const asking = setInterval(() => postMessage(probe, location.origin), 50);
          setTimeout(() => fail(new Error('The page did not answer mcp-check-ready')), 30_000);
          addEventListener('message', ({ data }) => {
            if (data?.type !== 'mcp' || data.direction !== 'server-to-client') return;
            if (typeof data.payload === 'object') return window[receive](data.payload);
            clearInterval(asking);
            ready();
          });
        }),
      receive,
    );
  }

  async send(payload: JSONRPCMessage) {
    const envelope = { channel: 'mcp-default', type: 'mcp', direction: 'client-to-server', payload };
    await this.page.evaluate(
      (json) => postMessage(JSON.parse(json), location.origin),
      JSON.stringify(envelope),
    );
  }

  async close() {
    this.onclose?.();
  }
}

/** The connection lasts until the page loads another document. */
export async function connectClient(page: Page, options?: ConstructorParameters<typeof Client>[1]) {
  const client = new Client({ name: 'holdfast-tests', version: '1' }, options);
  await client.connect(new PageTransport(page));
  return client;
}
