import { isRecord } from '../../investigation/fields';
import { ModelFailure, serverFailure, silenceFailure } from './failures';
import { parseArguments, type Network, type Server } from './model';

/** The one place where a key joins a request. Resolves only with a success. */
export async function request(
  network: Network,
  server: Server,
  url: string,
  body: string | undefined,
  signal: AbortSignal,
): Promise<Response> {
  // Nothing else: an unfamiliar header fails some servers' preflight.
  const headers = {
    ...(body && { 'Content-Type': 'application/json' }),
    ...(server.key && { Authorization: `Bearer ${server.key}` }),
  };
  const method = body ? 'POST' : 'GET';
  // A redirect would carry the conversation to a server that the person did not choose.
  const response = await network
    .fetch(url, { method, headers, body, signal, redirect: 'manual', credentials: 'omit' })
    .catch(async () => {
      signal.throwIfAborted();
      throw silenceFailure(await network.explainSilence(url), server, network.origin);
    });
  if (response.ok) return response;
  if (response.status < 400) {
    const remedy = 'Holdfast does not follow that: enter the final address as the Server URL.';
    throw new ModelFailure('wrong-address', `${server.url} redirects elsewhere. ${remedy}`);
  }
  const text = await response.text().catch(() => '');
  const words = wordsOf(parseArguments(text)) ?? (/^\s*[<{]/.test(text) ? '' : text);
  throw serverFailure(server, response.status, words, secondsIn(response.headers.get('Retry-After')));
}

/** The message in an error's body, wherever this server puts it. */
export function wordsOf(error: unknown): string | undefined {
  if (isRecord(error)) return wordsOf(error.error ?? error.message ?? error.detail);
  return typeof error === 'string' ? error : undefined;
}

/** `Retry-After` is a number of seconds, or a date. */
function secondsIn(header: string | null): number | undefined {
  if (!header) return undefined;
  const seconds = /^[\d.]+$/.test(header) ? Number(header) : (Date.parse(header) - Date.now()) / 1000;
  return Number.isNaN(seconds) ? undefined : Math.max(0, seconds);
}
