import { Client, type JSONRPCMessage, type Transport } from '@modelcontextprotocol/client';
import { onTestFinished } from 'vitest';
import type { App } from '../app';
import { startStaticHost } from './static-host';

/** A page of another origin that opens the app in a window or a frame, and speaks MCP to it. */
export async function otherSite(app: App, how: 'opener' | 'parent', { hostname = '127.0.0.1' } = {}) {
  const host = await startStaticHost();
  onTestFinished(host.stop);
  host.overrides.set('index.html', '<!doctype html><title>Another site</title>');
  const page = await app.context.newPage();
  // Another port is another origin, but only another name is another site, with storage of its own for a frame.
  await page.goto(host.url.replace('127.0.0.1', hostname));

  const channel = how === 'opener' ? 'mcp-default' : 'mcp-iframe';
  /** Every payload that the app has sent. */
  const heard: any[] = [];
  const send = (payload) =>
    page.evaluate(
      ([channel, json]) =>
        window.holdfast.postMessage(
          { channel, type: 'mcp', direction: 'client-to-server', payload: JSON.parse(json) },
          '*',
        ),
      [channel, JSON.stringify(payload)],
    );
  const transport: Transport = { start: async () => {}, close: async () => transport.onclose?.(), send };
  await page.exposeFunction('hear', (payload) => {
    heard.push(payload);
    if (typeof payload === 'object') transport.onmessage?.(payload as JSONRPCMessage);
  });

  const opened = how === 'opener' ? page.waitForEvent('popup') : undefined;
  await page.evaluate(
    ([how, url, channel]) => {
      const frame = () =>
        Object.assign(document.createElement('iframe'), { src: url, width: 1200, height: 800 });
      window.holdfast = how === 'opener' ? open(url) : document.body.appendChild(frame()).contentWindow;
      const knock = { channel, type: 'mcp', direction: 'client-to-server', payload: 'mcp-check-ready' };
      const knocking = setInterval(() => window.holdfast.postMessage(knock, '*'), 50);
      addEventListener('message', ({ data }) => {
        clearInterval(knocking);
        window.hear(data.payload);
      });
    },
    [how, app.url, channel],
  );

  async function connect(options?: ConstructorParameters<typeof Client>[1]) {
    const client = new Client({ name: 'other-site', version: '1' }, options);
    await client.connect(transport);
    const call = (name, args = {}): Promise<any> =>
      client.callTool({ name, arguments: { reason: 'a test', ...args } });
    return { client, call };
  }
  const postDump = (name: string, bytes: Uint8Array) =>
    page.evaluate(
      ([channel, name, bytes]) =>
        window.holdfast.postMessage(
          { channel, type: 'holdfast-dump', file: new File([new Uint8Array(bytes)], name) },
          '*',
        ),
      [channel, name, [...bytes]],
    );
  return { origin: new URL(page.url()).origin, page, window: await opened, heard, send, connect, postDump };
}
