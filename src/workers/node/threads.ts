import { fileURLToPath } from 'node:url';
import { parentPort, Worker, type WorkerOptions } from 'node:worker_threads';
import { type Endpoint, expose } from 'comlink';
import nodeEndpoint from 'comlink/dist/esm/node-adapter';

// The command's build puts every script in build/cli/, so `import.meta.url` is in that folder wherever this ends up.
const besideScripts = (path: string) => fileURLToPath(new URL(path, import.meta.url));

/** Where the package keeps the built app. */
export const APP_FOLDER = besideScripts('../../dist/');

/** The path of a file that was imported with `?url`. The app and the command share one copy of it. */
export const assetPath = (url: string): string => APP_FOLDER + url.slice(1);

/** Starts `NAME-thread.ts` of this folder. It ends with the thread that started it. */
export function startThread(name: string, options?: WorkerOptions): { worker: Worker; endpoint: Endpoint } {
  const worker = new Worker(besideScripts(`${name}-thread.js`), options);
  return { worker, endpoint: nodeEndpoint(worker) };
}

export function exposeToParent(api: object): void {
  expose(api, nodeEndpoint(parentPort!));
}
