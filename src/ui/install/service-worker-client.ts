import { signal } from '@preact/signals';
import type { ServiceWorkerMessage } from './service-worker';

/** A newer version than the one in this page, once all of it is on this machine. */
export const update = signal<ServiceWorker | undefined>(undefined);

const tell = (worker: ServiceWorker | null, message: ServiceWorkerMessage) => worker?.postMessage(message);

/** Makes the app work offline from now on. Where the browser will not have that, the app runs without. */
export function startInstall(): void {
  if (import.meta.env.DEV) return;
  register().catch((error) => console.warn('Holdfast will not work offline here.', error));
}

async function register(): Promise<void> {
  // The page's own files come first.
  if (document.readyState !== 'complete') await new Promise((loaded) => addEventListener('load', loaded));
  const registration = await navigator.serviceWorker.register('./service-worker.js');
  const offerWaiting = () => {
    // A first install also passes through `waiting`, with nothing active before it.
    if (registration.waiting && registration.active) update.value = registration.waiting;
  };
  const watchInstalling = () => registration.installing?.addEventListener('statechange', offerWaiting);
  registration.addEventListener('updatefound', watchInstalling);
  watchInstalling();
  offerWaiting();
  tell((await navigator.serviceWorker.ready).active, 'page started');
}

/** Reloads this page alone. Other tabs keep their open dumps, and their own offer. */
export function acceptUpdate(): void {
  const worker = update.value;
  // Another tab may have accepted it already.
  if (worker?.state !== 'installed') return location.reload();
  worker.addEventListener('statechange', () => worker.state !== 'activating' && location.reload());
  tell(worker, 'update accepted');
}
