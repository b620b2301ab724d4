const PATIENCE_MS = 5000;

/** Sent to the service worker, with a port for the answer. */
export interface Probe {
  probe: string;
}

/** A request that any running server passes, whatever it thinks of CORS. It carries nothing. */
export const PROBE_REQUEST: RequestInit = {
  method: 'HEAD',
  mode: 'no-cors',
  credentials: 'omit',
  referrerPolicy: 'no-referrer',
  cache: 'no-store',
};

export const probeTimeout = (): AbortSignal => AbortSignal.timeout(PATIENCE_MS);

export const succeeds = (request: Promise<unknown>): Promise<boolean> =>
  request.then(
    () => true,
    () => false,
  );
