import { shorten } from '../../tools/registry/budget';
import type { Server, Silence } from './model';

export type FailureCode =
  | Silence
  | 'key'
  | 'credit'
  | 'rate-limit'
  | 'busy'
  | 'no-tools'
  | 'no-model'
  | 'wrong-address'
  | 'context'
  | 'stalled'
  | 'cut-off'
  | 'server';

/** What went wrong, and what to do about it, for a person to read. */
export class ModelFailure extends Error {
  constructor(
    readonly code: FailureCode,
    message: string,
    readonly retryAfterSeconds?: number,
  ) {
    super(message);
  }
}

const hostOf = ({ url }: Server) => new URL(url).host;

export function silenceFailure(silence: Silence, server: Server, origin: string): ModelFailure {
  const host = hostOf(server);
  const isOllama = server.provider === 'ollama';
  const messages: Record<Silence, string> = {
    stopped: `Nothing answers at ${host}: the server is not running, or cannot be reached. ${
      isOllama ? 'Start it with “ollama serve”' : 'Check it and your network'
    }, and check the Server URL.${
      // A question that is dismissed leaves no trace.
      origin.startsWith('https:') ? ' If the browser asks about your local network, allow it.' : ''
    }`,
    cors: `${host} is running, but does not allow requests from this page (CORS). ${
      isOllama ? `Restart Ollama with OLLAMA_ORIGINS=${origin}` : `Add ${origin} to its allowed origins`
    } and try again.`,
    permission: `The browser denied this page permission to reach your local network, so ${host} was not asked. Allow local network access in this site’s settings, left of the address bar, and try again.`,
    insecure: `${host} did not answer. If it is running, the browser kept this HTTPS page from using plain HTTP: serve the model over HTTPS, or forward it to a port of localhost.`,
  };
  return new ModelFailure(silence, messages[silence]);
}

export const noToolsFailure = (model = 'This model') =>
  new ModelFailure(
    'no-tools',
    `${model} cannot call tools, so it cannot read the heap. Choose a model that supports tools under Connections.`,
  );

export const cutOffFailure = (server: Server) =>
  new ModelFailure(
    'cut-off',
    `The reply from ${hostOf(server)} broke off before it was finished. Check that the server is still running, and try again.`,
  );

const OVERFLOW = /context[ _-]?(length|size|window)|too many tokens|prompt is too long/i;
const NO_TOOLS = /not support (tool|function)|support tool use|tools? .{0,30}(not supported|requires)/i;

/** An error status, or an error in the middle of a stream, which may have none. */
export function serverFailure(
  server: Server,
  status: number | undefined,
  words: string,
  retryAfter?: number,
) {
  const host = hostOf(server);
  // Some servers repeat the key that they refuse, and this text is stored with the conversation.
  const safe = shorten((server.key ? words.replaceAll(server.key, '[key]') : words).trim(), 300);
  const fail = (code: FailureCode, message: string) =>
    new ModelFailure(code, safe ? `${message} It said: “${safe}”` : message, retryAfter);
  const wait = retryAfter ? `Wait ${Math.ceil(retryAfter)} seconds` : 'Wait a minute';

  if (status === 401 || (status === 403 && /key|token|auth/i.test(words))) {
    const problem = server.key ? 'did not accept the API key' : 'needs an API key';
    return fail('key', `${host} ${problem}. Enter a valid one under Connections.`);
  }
  if (status === 402)
    return fail('credit', `The account at ${host} is out of credit. Add some, or choose a free model.`);
  if (status === 429)
    return fail('rate-limit', `${host} has hit a rate limit. ${wait}, or choose another model.`);
  if (status === 503) return fail('busy', `${host} is too busy to answer. ${wait} and try again.`);
  if (NO_TOOLS.test(words)) return fail('no-tools', noToolsFailure().message);
  if (OVERFLOW.test(words) || status === 413) {
    const remedy = 'Start a new chat, or give the model a larger context window.';
    return fail('context', `The conversation does not fit the model’s context window. ${remedy}`);
  }
  if (status === 404 && /model\b(?!s)|endpoints/i.test(words)) {
    return fail('no-model', `${host} does not have this model. Choose another under Connections.`);
  }
  if (status === 404 || status === 405) return fail('wrong-address', wrongAddressFailure(server).message);
  return fail(
    'server',
    `${host} failed${status ? ` with status ${status}` : ' while it answered'}. Try again.`,
  );
}

export function wrongAddressFailure(server: Server): ModelFailure {
  const hint = server.provider === 'ollama' ? 'Ollama’s has no path' : 'it usually ends in /v1';
  return new ModelFailure(
    'wrong-address',
    `${server.url} does not answer as this provider would. Check the provider and the Server URL: ${hint}.`,
  );
}
