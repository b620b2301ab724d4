import { randomId } from '../../investigation/record-log';
import { firstValueOf, writeWhole } from '../../storage/node/files';
import { inHome } from '../../storage/node/home';
import { commandOrigin } from '../../webmcp/pairing/link';

/** Below the ports that systems hand out by themselves. */
const PORTS = { first: 20_000, count: 12_000 };

export interface WindowSettings {
  /** The same every time, because a browser files its cache and notes under the origin. */
  port: number;
  /** Signs windows' keys and files' addresses, which therefore work with the next command too. */
  secret: string;
}

const path = () => inHome('window.json');
const fresh = (): WindowSettings => ({
  port: PORTS.first + Math.floor(Math.random() * PORTS.count),
  secret: randomId(32),
});

export const windowSettings = (): WindowSettings => firstValueOf(path(), fresh);

/** For when another program has the port. The secret goes too: windows may have sent that program addresses. */
export function moveToAnotherPort(): void {
  writeWhole(path(), JSON.stringify(fresh()));
}

/** The installed or hosted copy that the person chose, if any. */
export function chosenApp(given = process.env.HOLDFAST_APP): string | undefined {
  if (!given) return undefined;
  const url = URL.parse(given);
  if (url && /^https?:$/.test(url.protocol)) return url.origin + url.pathname;
  throw new Error(`The app's address must start with https:// or http://, and "${given}" does not.`);
}

export const appUrlFrom = (given?: string): string =>
  chosenApp(given) ?? `${commandOrigin(windowSettings().port)}/`;
