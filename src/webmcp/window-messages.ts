import type { Connections } from '../tools/registry/connections';
import type { Registry } from '../tools/registry/registry';
import { unwrap } from './envelope';
import type { OriginApprovals } from './origin-approvals';
import type { WindowClient } from './window-client';

export type Relation = 'self' | 'opener' | 'parent';

export interface WindowServices {
  connections: Connections;
  origins: OriginApprovals;
  loadRegistry(): Promise<Registry>;
  /** Opens a posted dump in the window, and returns what it opened. */
  openFile(file: File): Promise<object[]>;
}

/** Decides which windows are listened to. The MCP SDK loads when the first of them speaks. */
export function listenToWindows(services: WindowServices): void {
  const { origins } = services;
  const clients = new Map<string, { relation: Relation; origin: string; client: Promise<WindowClient> }>();

  function receive(event: MessageEvent) {
    const message = unwrap(event.data);
    const relation = message && relationOf(event);
    if (!message || !relation) return;
    const { origin } = event;
    if (relation === 'opener' && !origins.allowed.peek().includes(origin)) {
      // A frame's dialog could be hidden under a decoy and clicked unawares.
      if (window.top === window) origins.ask(origin, () => receive(event));
      return;
    }
    const key = `${relation} ${origin}`;
    const source = event.source as Window;
    const entry = clients.get(key) ?? {
      relation,
      origin,
      client: Promise.all([import('./window-client'), services.loadRegistry()]).then(
        ([{ WindowClient }, registry]) => new WindowClient({ source, origin, relation }, registry, services),
      ),
    };
    clients.set(key, entry);
    // If the code could not be fetched, the client's next knock tries again.
    entry.client.then(
      (client) => client.receive(message),
      () => clients.delete(key),
    );
  }

  origins.allowed.subscribe((allowed) => {
    for (const [key, { relation, origin, client }] of clients) {
      if (relation !== 'opener' || allowed.includes(origin)) continue;
      clients.delete(key);
      void client.then((opener) => opener.stop("The person withdrew this site's permission."));
    }
  });
  addEventListener('message', receive);
}

function relationOf({ source, origin }: MessageEvent): Relation | undefined {
  // Every sandboxed frame and local file has this origin, so allowing one would allow them all.
  if (origin === 'null' || !source) return undefined;
  if (source === window) return origin === location.origin ? 'self' : undefined;
  if (source === window.parent) return 'parent';
  return source === window.opener ? 'opener' : undefined;
}
