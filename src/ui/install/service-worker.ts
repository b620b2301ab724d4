// Serves the app with no network, and adds the headers that a static host does not send.
import { allowedOrigins } from '../../storage/browser/connections';
import { contentSecurityPolicy, POLICY_TAG } from './content-security-policy';
import { type AppFile, OfflineFiles } from './offline-files';
import { type Probe, PROBE_REQUEST, probeTimeout, succeeds } from './probe';

export type ServiceWorkerMessage = 'page started' | 'update accepted' | Probe;

declare const self: ServiceWorkerGlobalScope;

const { registration } = self;
const PAGE = `${registration.scope}index.html`;
const DUMP_WORKERS = /\/assets\/(dump|sql)-[\w-]{8}\.js$/;
const MODEL_WORKER = /\/assets\/model-relay-[\w-]{8}\.js$/;
const files = new OfflineFiles(
  registration.scope,
  (self as unknown as { __WB_MANIFEST: AppFile[] }).__WB_MANIFEST,
);

// A first install leaves the large files until a page has started, so that isolation is one quick reload away. An
// update is offered only once it is whole.
self.addEventListener('install', (event) => {
  event.waitUntil(files.store((file) => !file.large || registration.active !== null));
});

self.addEventListener('activate', (event) => event.waitUntil(self.clients.claim()));

self.addEventListener('message', (event) => {
  const message: ServiceWorkerMessage = event.data;
  if (message === 'update accepted') event.waitUntil(self.skipWaiting());
  if (message === 'page started') event.waitUntil(tidyCache());
  if (typeof message === 'object') event.waitUntil(answerProbe(message, event.ports[0]));
});

self.addEventListener('fetch', (event) => {
  const { method, mode, url: requested } = event.request;
  const [url] = requested.split(/[?#]/);
  if (method !== 'GET') return;
  if (mode === 'navigate' && (url === registration.scope || url === PAGE)) event.respondWith(servePage());
  else if (files.covers(url)) event.respondWith(serveFile(url));
});

async function tidyCache(): Promise<void> {
  const pages = await self.clients.matchAll({ type: 'window' });
  const anotherVersionMayBeInUse = pages.length > 1 || registration.installing || registration.waiting;
  if (!anotherVersionMayBeInUse) await files.dropOtherVersions();
  await files.store();
}

/** Tells a server that is down from one that refuses the page's origin. It asks only those that the person set up. */
async function answerProbe({ probe: origin }: Probe, port: MessagePort): Promise<void> {
  const isAllowed = (await allowedOrigins()).includes(origin);
  port.postMessage(
    isAllowed && (await succeeds(fetch(origin, { ...PROBE_REQUEST, signal: probeTimeout() }))),
  );
}

async function servePage(): Promise<Response> {
  // Storage that cannot be read must not keep the app from starting.
  const [page, origins] = await Promise.all([files.get(PAGE), allowedOrigins().catch(() => [])]);
  // A page obeys every policy that it is given, so the header can widen nothing while the tag is there.
  return withHeaders(page, (await page.text()).replace(POLICY_TAG, ''), {
    'Content-Security-Policy': contentSecurityPolicy(origins),
    // Gives shared memory without cutting the page off from the window that opened it, as COOP would.
    'Document-Isolation-Policy': 'isolate-and-require-corp',
  });
}

/** A worker takes its policy from its own script's response, not from its page. */
async function serveFile(url: string): Promise<Response> {
  const file = await files.get(url);
  const policy = contentSecurityPolicy(await originsForWorker(url).catch(() => []));
  return withHeaders(file, file.body, { 'Content-Security-Policy': policy });
}

/** The chat's worker talks to models, and a dump's read the files that a paired command serves. No other connects. */
async function originsForWorker(url: string): Promise<string[]> {
  if (MODEL_WORKER.test(url)) return allowedOrigins();
  if (!DUMP_WORKERS.test(url)) return [];
  const allowed = await allowedOrigins();
  // Of the servers on this machine, only the command has a socket too.
  return allowed.filter(
    (origin) => origin.startsWith('http://127.0.0.1:') && allowed.includes(origin.replace('http', 'ws')),
  );
}

function withHeaders(response: Response, body: BodyInit | null, added: Record<string, string>): Response {
  const headers = new Headers(response.headers);
  headers.delete('Content-Length');
  // Appended, so that a policy which the host does send still holds.
  for (const [name, value] of Object.entries(added)) {
    if (name === 'Content-Security-Policy') headers.append(name, value);
    else headers.set(name, value);
  }
  return new Response(body, { status: response.status, headers });
}
