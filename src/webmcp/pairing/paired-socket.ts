import { randomId } from '../../investigation/record-log';
import type { PickedFile } from '../../tools/dumps/picked-files';
import type { Connections } from '../../tools/registry/connections';
import type { Registry } from '../../tools/registry/registry';
import { commandFiles, pickServed } from './command-files';
import { commandOrigin, type Pass } from './link';
import {
  callsOver,
  CLOSED,
  type CommandFunctions,
  KNOCK_INTERVAL_MS,
  PAIRING_VERSION,
  PROOF_PATH,
  sign,
  SOCKET_PATH,
  type WindowFunctions,
} from './protocol';
import { RecordExchange } from './record-exchange';
import { RegistryDesk } from './registry-desk';

export interface PairingServices {
  registry: Registry;
  connections: Connections;
  present(picked: PickedFile[]): Promise<unknown>;
  /** With the pass that lets this window back in, or with nothing when the command has gone. */
  onPaired(pass: Pass | undefined): void;
  onFailure(error: unknown): void;
}

/** Pairs the window with the command, and again with each later one, until `stopped` aborts. */
export async function stayPaired(
  first: Pass,
  services: PairingServices,
  stopped: AbortSignal,
): Promise<void> {
  for (let pass = first; !stopped.aborted;) {
    if (pass.code || (await provesItself(pass))) {
      const { key = pass.key, closeCode } = await serve(pass, services, stopped);
      if (closeCode === CLOSED.otherVersion) {
        throw new Error(
          'This window and the holdfast command are different versions. Update both, then reload.',
        );
      }
      if (!key) {
        throw new Error(
          'This window could not pair. The link has been used, its command has ended, or the browser does not let this site reach your machine. Run holdfast again for a new link.',
        );
      }
      pass = { port: pass.port, key };
    }
    await new Promise((resume) => setTimeout(resume, KNOCK_INTERVAL_MS));
  }
}

async function provesItself({ port, key = '' }: Pass): Promise<boolean> {
  const nonce = randomId();
  try {
    const response = await fetch(`${commandOrigin(port)}${PROOF_PATH}?nonce=${nonce}`, { method: 'POST' });
    return (await response.text()) === (await sign(key, nonce));
  } catch {
    return false;
  }
}

/** Resolves when the socket closes, with the key if the window was let in. */
function serve({ port, code, key }: Pass, services: PairingServices, stopped: AbortSignal) {
  const { registry, connections } = services;
  const { host } = registry;
  const query = `version=${PAIRING_VERSION}&token=${code ?? key}`;
  const socket = new WebSocket(`${commandOrigin(port, 'ws')}${SOCKET_PATH}?${query}`);
  /** Of calls by id, and of agents by session. */
  const running = new Map<number | string, AbortController>();
  const track = (id: number | string) => running.set(id, new AbortController()).get(id)!.signal;
  const stop = (id: number | string) => void running.get(id)?.abort();
  let granted: string | undefined;

  const functions: WindowFunctions = {
    async welcome(key) {
      granted = key;
      services.onPaired({ port, key });
      await Promise.all([records.start(), desk.reattachFiles()]);
    },
    present: async (files) => void (await services.present(pickServed(files))),
    arrive: (agent) => desk.stay(agent, track(agent.session)),
    leave: stop,
    async call(id, agent, tool, args) {
      const signal = track(id);
      await records.caughtUp;
      return desk.call(agent, tool, args, signal).finally(() => running.delete(id));
    },
    cancel: stop,
    exchangeRecords: () => records.exchange(),
  };
  const command = callsOver<CommandFunctions>(socket, functions, 'The holdfast command has ended.');
  const records = new RecordExchange(host, command, (error) => command.$closed || services.onFailure(error));
  const desk = new RegistryDesk({
    registry,
    connections,
    filesOf: (agent) => commandFiles(command, agent().session),
    devicesOf: (session) => ({
      list: () => command.listDevices(session),
      survey: (device) => command.surveyDevice(session, device),
      dumpHeap: (device, process) => command.dumpHeap(session, device ?? null, process),
    }),
  });

  const close = () => socket.close();
  stopped.addEventListener('abort', close);
  if (stopped.aborted) close();
  return new Promise<{ key?: string; closeCode: number }>((resolve) =>
    socket.addEventListener('close', ({ code: closeCode }) => {
      stopped.removeEventListener('abort', close);
      records.stop();
      desk.close();
      services.onPaired(undefined);
      resolve({ key: granted, closeCode });
    }),
  );
}
