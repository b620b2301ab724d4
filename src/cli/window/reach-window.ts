import { setTimeout as delay } from 'node:timers/promises';
import type { Desk } from '../../webmcp/pairing/desk';
import { startServer } from '../server/loopback-server';
import { runningServers } from '../server/running-servers';
import { ServerClient } from '../server/server-client';
import { type Presentation, type Presented, WindowDesk } from './window-desk';
import { moveToAnotherPort, windowSettings } from './window-settings';

/** A command that has just taken the port needs a moment to say so, and one that is ending to let it go. */
const PORT_PATIENCE = { tries: 15, waitMs: 100 };

export interface WindowAccess {
  desk: Desk & { present(presentation: Presentation): Promise<Presented> };
  /** Only where this process is the one that serves the window. */
  own?: { desk: WindowDesk; stop(): Promise<void> };
}

/** Joins the command that serves this user's window, or becomes it. Holding the port is what decides. */
export async function reachWindow(onGone: () => void = () => undefined): Promise<WindowAccess> {
  for (let tries = 1; ; tries++) {
    for (const server of runningServers().filter(({ servesWindow }) => servesWindow)) {
      const desk = new ServerClient(server);
      if (await succeeds(desk.watch(onGone))) return { desk };
    }
    try {
      return await serveWindow();
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EADDRINUSE') throw error;
      if (tries % PORT_PATIENCE.tries === 0) moveToAnotherPort();
      else await delay(PORT_PATIENCE.waitMs);
    }
  }
}

async function serveWindow(): Promise<WindowAccess> {
  const settings = windowSettings();
  const desk = new WindowDesk(settings);
  const { routes } = desk;
  const server = await startServer(settings.port, desk, {
    allowsOrigin: (origin) => routes.allowsOrigin(origin),
    serve: (...request) => routes.serve(...request),
    upgrade: (...request) => routes.upgrade(...request),
    takes: (agent) => desk.takes(agent),
    present: (presentation) => desk.present(presentation),
  });
  return { desk, own: { desk, stop: () => desk.close().finally(server.stop) } };
}

const succeeds = (work: Promise<unknown>) =>
  work.then(
    () => true,
    () => false,
  );
