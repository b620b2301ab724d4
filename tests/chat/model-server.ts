import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { onTestFinished } from 'vitest';

export interface Turn {
  text?: string;
  reasoning?: string;
  /** Arguments that are a string are sent as they are. */
  calls?: [name: string, args: object | string][];
  /** In place of a proper end. */
  ending?: 'error' | 'cut' | 'stall' | 'length';
  /** The stream stays open, after its text, until this settles. */
  until?: Promise<unknown>;
  /** In place of a stream. */
  status?: number;
  body?: unknown;
  headers?: Record<string, string>;
}

export type Script = (Turn | ((request: any) => Turn))[];

export const call = (name: string, args = {}): Turn => ({
  calls: [[name, { reason: `to see the ${name}`, ...args }]],
});

const fragmentsOf = (text = '') => text.match(/[^]{1,7}/gu) ?? [];

/** A model on a loopback port that says its lines, in Ollama's protocol under /api and OpenAI's under /v1. */
export async function startModelServer(script: Script = []) {
  const requests: { method: string; path: string; headers: IncomingHttpHeaders; body: any }[] = [];
  const state = {
    script,
    requests,
    /** The bodies of the requests for a turn. */
    chats: [] as any[],
    cors: true,
    key: undefined as string | undefined,
    models: {
      coder: { capabilities: ['completion', 'tools'] },
      poet: { capabilities: ['completion'] },
    } as Record<string, object>,
    openStreams: 0,
  };

  const server = createServer(async (request, response) => {
    const text = Buffer.concat(await request.toArray()).toString();
    const { method = '', url: path = '', headers } = request;
    const body = text && JSON.parse(text);
    const json = (value: unknown, status = 200, more = {}) =>
      void response
        .writeHead(status, { 'Content-Type': 'application/json', ...more })
        .end(JSON.stringify(value));
    requests.push({ method, path, headers, body });
    if (!state.cors) return void response.writeHead(403).end();
    response.setHeader('Access-Control-Allow-Origin', '*');
    response.setHeader('Access-Control-Allow-Headers', 'Authorization, Content-Type');
    response.setHeader('Access-Control-Expose-Headers', 'Retry-After');
    if (method === 'OPTIONS') return void response.writeHead(204).end();
    if (state.key && headers.authorization !== `Bearer ${state.key}`) {
      return json({ error: { message: `Incorrect API key: ${headers.authorization}` } }, 401);
    }
    const names = Object.keys(state.models);
    if (path === '/api/tags') return json({ models: names.map((name) => ({ name })) });
    if (path === '/api/show') return json(state.models[body.model]);
    if (path.startsWith('/v1/models')) return json({ data: names.map((id) => ({ id })) });
    if (path !== '/api/chat' && path !== '/v1/chat/completions') return json({ error: 'Not found' }, 404);

    state.chats.push(body);
    const next = state.script.shift() ?? { status: 500, body: { error: 'The script has ended.' } };
    const turn = typeof next === 'function' ? next(body) : next;
    if (turn.status) return json(turn.body ?? {}, turn.status, turn.headers);
    state.openStreams++;
    response.on('close', () => state.openStreams--);
    await (path === '/api/chat' ? streamAsOllama : streamAsOpenAi)(response, turn);
    if (turn.ending !== 'stall') response.end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  function stop() {
    server.close();
    server.closeAllConnections();
  }
  onTestFinished(stop);
  return Object.assign(state, { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, stop });
}

async function streamAsOllama(
  response: ServerResponse,
  { text, reasoning, calls = [], ending, until }: Turn,
) {
  const send = (line: object) => response.write(`${JSON.stringify(line)}\n`);
  const say = (more: object, rest = {}) =>
    send({ message: { role: 'assistant', content: '', ...more }, done: false, ...rest });
  response.writeHead(200, { 'Content-Type': 'application/x-ndjson' }).flushHeaders();
  for (const thinking of fragmentsOf(reasoning)) say({ thinking });
  for (const content of fragmentsOf(text)) say({ content });
  await until;
  for (const [name, args] of calls) say({ tool_calls: [{ function: { name, arguments: args } }] });
  if (ending === 'error') send({ error: 'the runner crashed' });
  if (!ending || ending === 'length') say({}, { done: true, done_reason: ending ?? 'stop' });
}

async function streamAsOpenAi(
  response: ServerResponse,
  { text, reasoning, calls = [], ending, until }: Turn,
) {
  const send = (chunk: object) => response.write(`data: ${JSON.stringify(chunk)}\n\n: PROCESSING\n\n`);
  const say = (delta: object, finish_reason: string | null = null) =>
    send({ choices: [{ delta, finish_reason }] });
  response.writeHead(200, { 'Content-Type': 'text/event-stream' }).flushHeaders();
  for (const piece of fragmentsOf(reasoning)) say({ reasoning: piece });
  if (reasoning) say({ reasoning_details: [{ type: 'reasoning.encrypted', data: 'sealed' }] });
  for (const content of fragmentsOf(text)) say({ content });
  await until;
  // Every call starts before any ends, and their fragments take turns.
  calls.forEach(([name], index) =>
    say({ tool_calls: [{ index, id: `call_${index}`, function: { name, arguments: '' } }] }),
  );
  const pieces = calls.map(([, args]) => [
    ...fragmentsOf(typeof args === 'string' ? args : JSON.stringify(args)),
  ]);
  while (pieces.some((left) => left.length > 0)) {
    pieces.forEach(
      (left, index) =>
        left.length > 0 && say({ tool_calls: [{ index, function: { arguments: left.shift() } }] }),
    );
  }
  if (ending === 'error')
    send({
      error: { code: 502, message: 'the runner crashed' },
      choices: [{ delta: {}, finish_reason: 'error' }],
    });
  if (ending && ending !== 'length') return;
  const finish = ending ?? (calls.length > 0 ? 'tool_calls' : 'stop');
  say({}, finish);
  send({ choices: [{ delta: {}, finish_reason: finish }], usage: { total_tokens: 1 } });
  response.write('data: [DONE]\n\n');
}
