import { wrap } from 'comlink';
import type { Relay } from '../../../workers/browser/relay';
import type { Network, Silence } from '../../../chat/models/model';
import { isLoopback } from '../../../chat/models/providers';
import { untilAborted } from '../../../tools/dumps/until-aborted';
import { PROBE_REQUEST, probeTimeout, succeeds, type Probe } from '../../install/probe';

export const network: Network = { fetch: relayedFetch, explainSilence, origin: location.origin };

/**
 * A page's Content-Security-Policy is fixed when it loads, but a worker gets its own when it starts. So each request
 * is made by a new worker, and a server that was set up a moment ago is reached without reloading the page.
 */
async function relayedFetch(url: string, { signal: given, ...init }: RequestInit): Promise<Response> {
  given?.throwIfAborted();
  const worker = new Worker(new URL('../../../workers/browser/model-relay.ts', import.meta.url), {
    type: 'module',
    name: 'model',
  });
  const ended = new AbortController();
  const signal = AbortSignal.any(given ? [given, ended.signal] : [ended.signal]);
  const end = () => ended.abort(new TypeError('The request ended.'));
  const fail = (error: unknown): never => {
    end();
    throw error;
  };
  signal.addEventListener('abort', () => worker.terminate());
  worker.addEventListener('error', end);

  const relay = wrap<Relay>(worker);
  const { status, headers } = await untilAborted(relay.start(url, init), signal).catch(fail);
  if (status === 0 || [204, 205, 304].includes(status)) {
    end();
    return status === 0 ? Response.error() : new Response('');
  }
  const body = new ReadableStream<Uint8Array>({
    async pull(stream) {
      const chunk = await untilAborted(relay.read(), signal).catch(fail);
      if (chunk) return stream.enqueue(chunk);
      stream.close();
      end();
    },
    cancel: end,
  });
  return new Response(body, { status, headers });
}

async function explainSilence(url: string): Promise<Silence> {
  if (await isListening(url)) return 'cors';
  if (await isDenied(url)) return 'permission';
  const isMixed = location.protocol === 'https:' && url.startsWith('http:') && !isLoopback(url);
  return isMixed ? 'insecure' : 'stopped';
}

const PRIVATE_HOST =
  /^(10|192\.168|169\.254|172\.(1[6-9]|2\d|3[01]))\.[\d.]+$|\.(local|lan|internal)$|^[^.]+$/;

async function isDenied(url: string): Promise<boolean> {
  const name = isLoopback(url)
    ? 'loopback-network'
    : PRIVATE_HOST.test(new URL(url).hostname) && 'local-network';
  if (!name) return false;
  // A browser that does not know the permission asks for none.
  const status = await navigator.permissions.query({ name: name as PermissionName }).catch(() => undefined);
  return status?.state === 'denied';
}

/** An isolated page and its workers may not have even an unreadable answer from another origin. The service worker may. */
function isListening(url: string): Promise<boolean> {
  const { origin } = new URL(url);
  const controller = navigator.serviceWorker?.controller;
  if (!controller) return succeeds(relayedFetch(origin, { ...PROBE_REQUEST, signal: probeTimeout() }));
  const { port1, port2 } = new MessageChannel();
  controller.postMessage({ probe: origin } satisfies Probe, [port2]);
  const answer = new Promise<boolean>((resolve) => (port1.onmessage = ({ data }) => resolve(data === true)));
  return untilAborted(answer, probeTimeout()).catch(() => false);
}
