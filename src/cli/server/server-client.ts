import { type IncomingMessage, request } from 'node:http';
import type { ToolResult } from '../../tools/registry/tool-call';
import type { Agent, Desk } from '../../webmcp/pairing/desk';
import type { Presentation, Presented } from '../window/window-desk';
import type { RunningServer } from './running-servers';

/** The request was not taken, so it can safely go elsewhere. */
export class NotServed extends Error {}

/** A command in another process. It uses `node:http` because `fetch` takes longer to load than a call may take. */
export class ServerClient implements Desk {
  constructor(private readonly server: RunningServer) {}

  stay(agent: Agent, leaving: AbortSignal): void {
    // If the server has gone, `watch` says so.
    this.#send('stay', { agent }, leaving).catch(() => undefined);
  }

  call(agent: Agent, tool: string, args: unknown, signal?: AbortSignal): Promise<ToolResult> {
    return this.#ask('call', { agent, tool, args }, signal);
  }

  present(presentation: Presentation): Promise<Presented> {
    return this.#ask('present', presentation);
  }

  /** Resolves once the server has answered. `onGone` is called when it ends. */
  async watch(onGone: () => void): Promise<void> {
    (await this.#send('stay', {})).on('close', onGone).resume();
  }

  async #ask<Answer>(route: string, body: object, signal?: AbortSignal): Promise<Answer> {
    const response = await this.#send(route, body, signal);
    let text = '';
    for await (const piece of response.setEncoding('utf8')) text += piece;
    if (response.statusCode !== 200) throw new Error(text);
    return JSON.parse(text) as Answer;
  }

  #send(route: string, body: object, signal?: AbortSignal): Promise<IncomingMessage> {
    const { port, token } = this.server;
    const headers = { authorization: `Bearer ${token}` };
    const options = { host: '127.0.0.1', port, path: `/command/${route}`, method: 'POST', headers, signal };
    return new Promise((resolve, reject) => {
      request({ ...options, agent: false }, (response) => {
        response.on('error', () => undefined);
        if ([200, 500].includes(response.statusCode!)) return resolve(response);
        response.destroy();
        reject(new NotServed('The running holdfast command did not take the request.'));
      })
        .on('error', ({ code }: NodeJS.ErrnoException) => {
          const Failure = code === 'ECONNREFUSED' ? NotServed : Error;
          reject(new Failure('The holdfast command that had the dump ended before it answered. Call again.'));
        })
        .end(JSON.stringify(body));
    });
  }
}
