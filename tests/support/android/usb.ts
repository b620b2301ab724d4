// A fake `navigator.usb` with one device on it. The device lives in the test, and the page holds only a proxy.
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { App } from '../app';
import { Daemon } from './daemon';
import type { Phone } from './phone';

/** Errors cross into the page by name, and bytes as base64. */
type Reply = { value?: any; error?: string };

export class Cable {
  readonly daemon: Daemon;
  plugged = true;
  /** Whether the person has chosen it in the browser's list. */
  granted = false;
  /** The error of opening it, or of claiming its interface, as when adb has it. */
  refusals: { open?: string; claim?: string; list?: string } = {};
  claimed = false;
  onEvent: (type: 'connect' | 'disconnect') => unknown = () => undefined;

  #toHost: Buffer[] = [];
  #reading: ((reply: Reply) => void) | undefined;

  constructor(readonly phone: Phone) {
    this.daemon = new Daemon(phone, (bytes) => {
      if (!this.claimed) return;
      this.#toHost.push(bytes);
      this.#deliver();
    });
  }

  unplug() {
    this.plugged = false;
    this.#release('NetworkError');
    this.daemon.reset();
    this.onEvent('disconnect');
  }

  plugIn() {
    this.plugged = true;
    this.onEvent('connect');
  }

  async call(method: string, argument?: string): Promise<Reply> {
    // A real transfer never completes within the task that started it.
    await nextTurn();
    const { serial, model } = this.phone;
    if (method === 'request') this.granted ||= this.plugged;
    if (this.refusals[method]) return { error: this.refusals[method] };
    if (method === 'list' || method === 'request')
      return { value: this.plugged && this.granted ? { serial, model } : undefined };
    if (!this.plugged) return { error: 'NotFoundError' };
    if (method === 'claim') this.claimed = true;
    else if (method === 'close') this.#release('AbortError');
    else if (method !== 'open' && !this.claimed) return { error: 'InvalidStateError' };
    else if (method === 'out') this.daemon.receive(Buffer.from(argument!, 'base64'));
    else if (method === 'in') {
      return new Promise((reply) => {
        this.#reading = reply;
        this.#deliver();
      });
    }
    return {};
  }

  #deliver() {
    if (!this.#reading || this.#toHost.length === 0) return;
    const [reply, value] = [this.#reading, this.#toHost.shift()!.toString('base64')];
    this.#reading = undefined;
    setImmediate(() => reply({ value }));
  }

  #release(error: string) {
    this.claimed = false;
    this.#toHost = [];
    this.#reading?.({ error });
    this.#reading = undefined;
  }
}

/** Uses nothing from outside itself, so that its source can be sent to a page. */
export function fakeUsb(reach: (method: string, argument?: string) => Promise<Reply>): any {
  async function call(method: string, argument?: string) {
    const { value, error } = await reach(method, argument);
    if (error) throw new DOMException(`${method} failed`, error);
    return value;
  }
  const endpoints = ['in', 'out'].map((direction) => ({ direction, endpointNumber: 1, packetSize: 512 }));
  const alternate = {
    alternateSetting: 0,
    interfaceClass: 0xff,
    interfaceSubclass: 0x42,
    interfaceProtocol: 1,
    endpoints,
  };
  const configuration = {
    configurationValue: 1,
    interfaces: [{ interfaceNumber: 0, claimed: false, alternate, alternates: [alternate] }],
  };
  const device = {
    configuration,
    configurations: [configuration],
    open: () => call('open'),
    close: () => call('close'),
    claimInterface: () => call('claim'),
    transferOut: (_, bytes: Uint8Array) => call('out', btoa(String.fromCharCode(...bytes))),
    async transferIn(_, length: number) {
      const text = atob(await call('in'));
      if (text.length > length) return { status: 'babble', data: new DataView(new ArrayBuffer(0)) };
      const bytes = new Uint8Array(text.length);
      for (let at = 0; at < bytes.length; at++) bytes[at] = text.charCodeAt(at);
      return { status: 'ok', data: new DataView(bytes.buffer) };
    },
  };
  const found = (known) =>
    known && Object.assign(device, { serialNumber: known.serial, productName: known.model });
  const usb = new EventTarget();
  return Object.assign(usb, {
    getDevices: async () => [found(await call('list'))].filter(Boolean),
    async requestDevice() {
      if (!navigator.userActivation.isActive) throw new DOMException('Needs a click', 'SecurityError');
      return found(await call('request')) ?? Promise.reject(new DOMException('None chosen', 'NotFoundError'));
    },
    announce: (type: string) => usb.dispatchEvent(Object.assign(new Event(type), { device })),
  });
}

/** Plugs the phone into the app's browser, and reloads the page. */
export async function plugInto(app: App, phone: Phone) {
  const cable = new Cable(phone);
  cable.onEvent = (type) => app.page.evaluate((type) => (navigator as any).usb.announce(type), type);
  await app.context.exposeFunction('reachCable', (method, argument) => cable.call(method, argument));
  await app.context.addInitScript(`
    Object.defineProperty(navigator, 'usb', { value: (${fakeUsb})((...call) => reachCable(...call)) });
    window.USBConnectionEvent = class extends Event {
      constructor(type, { device }) { super(type); this.device = device; }
    };`);
  await app.page.reload();
  return cable;
}
