// An adb server on a port of its own, after "smartsockets" in protocol.txt and the host services of SERVICES.TXT.
import { once } from 'node:events';
import { type AddressInfo, createServer, type Socket } from 'node:net';
import { onTestFinished } from 'vitest';
import { hex4, type Phone, words } from './phone';

const VERSION = 41;

export class AdbServer {
  /** As `adb devices` shows it. A phone that is not here is `device`. */
  readonly states = new Map<Phone, string>();
  readonly sockets = new Set<Socket>();
  readonly #unplugged = new Set<Phone>();
  readonly #onUnplug = new Map<Socket, [Phone, () => void]>();
  readonly #server = createServer((socket) => this.#serve(socket));
  port = '';

  constructor(readonly phones: Phone[]) {}

  async start() {
    await once(this.#server.listen(0, '127.0.0.1'), 'listening');
    this.port = String((this.#server.address() as AddressInfo).port);
    return this;
  }

  stop() {
    this.#server.close();
    this.dropConnections();
  }

  dropConnections() {
    for (const socket of this.sockets) socket.destroy();
  }

  unplug(phone: Phone) {
    this.#unplugged.add(phone);
    for (const [one, react] of this.#onUnplug.values()) if (one === phone) react();
  }

  plugIn(phone: Phone) {
    this.#unplugged.delete(phone);
  }

  #serve(socket: Socket) {
    let unread = Buffer.alloc(0);
    let chosen: Phone | undefined;
    this.sockets.add(socket.setNoDelay());
    socket.on('error', () => undefined);
    socket.on('close', () => (this.sockets.delete(socket), this.#onUnplug.delete(socket)));
    const okay = (answer: string) => socket.end(`OKAY${hex4(answer)}`);
    const fail = (reason: string) => socket.end(`FAIL${hex4(reason)}`);
    const attached = () => this.phones.filter((phone) => !this.#unplugged.has(phone));
    const idOf = (phone: Phone) => this.phones.indexOf(phone) + 1;
    const find = (key: string) =>
      attached().find((phone) => key === phone.serial || key === `${idOf(phone)}`);
    const row = (phone: Phone) => {
      const state = this.states.get(phone);
      const product = state ? '' : ` product:fake model:${phone.model.replaceAll(' ', '_')} device:fake`;
      return `${phone.serial.padEnd(22)} ${state ?? 'device'} usb:1-1${product} transport_id:${idOf(phone)}\n`;
    };

    const answer = (request: string) => {
      if (request === 'host:version') return okay(VERSION.toString(16).padStart(4, '0'));
      if (request === 'host:devices-l') return okay(attached().map(row).join(''));
      const [, prefix, key, query] =
        /^(host:transport-id|host:tport:serial|host-transport-id|host-serial):([^:]+):?(.*)$/.exec(request) ??
        [];
      if (prefix) {
        chosen = find(key);
        if (!chosen) return fail(`device '${key}' not found`);
        if (this.states.has(chosen)) return fail(`device ${this.states.get(chosen)}`);
        if (query === 'features') return okay(chosen.features);
        if (query === 'wait-for-any-disconnect')
          this.#onUnplug.set(socket, [chosen, () => socket.end('OKAY')]);
        else if (query) return fail('unknown host service');
        const id = prefix === 'host:tport:serial' ? [words(idOf(chosen), 0)] : [];
        return socket.write(Buffer.concat([Buffer.from('OKAY'), ...id]));
      }
      if (!chosen) return fail('unknown host service');
      if (request === 'host:features') return okay(chosen.features);
      const start = this.#unplugged.has(chosen) ? undefined : chosen.service(request);
      if (!start) return fail('closed');
      socket.write('OKAY');
      const service = start({
        write: (data) => new Promise((sent) => (socket.writable ? socket.write(data, () => sent()) : sent())),
        close: () => socket.end(),
      });
      socket.removeAllListeners('data').on('data', (data) => service.receive?.(data));
      socket.on('close', () => service.hangUp?.());
      this.#onUnplug.set(socket, [chosen, () => socket.destroy()]);
    };

    socket.on('data', (data) => {
      unread = Buffer.concat([unread, data]);
      const end = unread.length >= 4 ? 4 + parseInt(unread.toString('latin1', 0, 4), 16) : Infinity;
      if (unread.length < end) return;
      const request = unread.toString('utf8', 4, end);
      unread = unread.subarray(end);
      answer(request);
    });
  }
}

/** For the running test. */
export async function startAdbServer(...phones: Phone[]) {
  const server = await new AdbServer(phones).start();
  onTestFinished(() => server.stop());
  return server;
}
