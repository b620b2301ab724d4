import { lastingDatabase } from './lasting-database';

// The origins that the person has set up for the app to talk to, such as a model's server. The service worker adds
// them to the Content-Security-Policy when it serves the page, so a change takes effect at the next load.

const STORE = 'origins';
/** Narrower than a URL's host, which may hold `*` and `;`: those mean something in a policy. */
const PLAIN_ORIGIN = /^(https?|wss?):\/\/[a-z\d-]+(\.[a-z\d-]+)*(:\d+)?$/;

const database = lastingDatabase('holdfast-connections', (empty) => empty.createObjectStore(STORE));

export function originOf(address: string): string {
  const origin = URL.parse(address)?.origin ?? '';
  if (PLAIN_ORIGIN.test(origin)) return origin;
  throw new Error(
    `“${address}” is not an http, https, ws or wss address with one host name or IPv4 address.`,
  );
}

export async function allowedOrigins(): Promise<string[]> {
  const keys = await (await database()).getAllKeys(STORE);
  return keys.map(String).filter((origin) => PLAIN_ORIGIN.test(origin));
}

/** Call this only for an address that the person entered or confirmed. */
export async function allowConnection(address: string): Promise<void> {
  const origin = originOf(address);
  await (await database()).put(STORE, { allowedAt: Date.now() }, origin);
}

export async function withdrawConnection(address: string): Promise<void> {
  const origin = originOf(address);
  await (await database()).delete(STORE, origin);
}
