// An Android device's services, whatever carries them: a shell that knows a few commands, sync and track-jdwp.
// Follows SYNC.TXT in adb's source, and the output of ActivityManagerShellCommand.
import { setTimeout as sleep } from 'node:timers/promises';
import { HprofBuilder } from '../hprof-builder';

/** The far end of a stream. `write` resolves once more may be written. */
export interface Peer {
  write(data: Buffer): Promise<void>;
  close(): void;
}

export interface Service {
  receive?(data: Buffer): void;
  /** The peer closed the stream, or the connection broke. */
  hangUp?(): void;
}

const FOLDER = '/data/local/tmp/';
const SYNC_DATA_MAX = 64 * 1024;
const SYSTEM_PACKAGES = ['android', 'com.android.systemui'];
const INSTALLED_PACKAGES = ['com.example.shop', 'com.example.bank'];

export const hex4 = (text: string) => Buffer.byteLength(text).toString(16).padStart(4, '0') + text;

export function words(...values: number[]) {
  const bytes = Buffer.alloc(4 * values.length);
  values.forEach((value, at) => bytes.writeUInt32LE(value >>> 0, 4 * at));
  return bytes;
}

export function shopHeap(pixelBytes = 300_000) {
  const dump = new HprofBuilder({ runtime: 'android' });
  const cart = dump.instance('com.example.shop.Cart', {
    owner: 'Ada',
    pixels: dump.primitives('byte', pixelBytes),
  });
  dump.class('com.example.shop.App', { statics: { cart } });
  return Buffer.from(dump.bytes());
}

export class Phone {
  serial = 'FAKE0001';
  model = 'Pixel Fake';
  apiLevel = 35;
  userdebug = false;
  heap = shopHeap();
  processes = [
    { pid: 1, name: 'init', debuggable: false },
    { pid: 2, name: '[kthreadd]', debuggable: false },
    { pid: 900, name: 'com.android.systemui', debuggable: false },
    { pid: 4321, name: 'com.example.shop', debuggable: true },
    { pid: 4400, name: 'com.example.shop:sync', debuggable: true },
    { pid: 5000, name: 'com.example.bank', debuggable: false },
  ];
  /** Awaited when half of a dump is written. False ends the writing there. */
  whileDumping: () => unknown = () => sleep(5);
  /** Awaited when half of a file is sent. Text fails the transfer with that message. */
  whilePulling: () => unknown = () => undefined;
  /** What `am` prints in place of dumping. */
  amFailure: string | undefined;
  /** False for a device that restarts, where no command gets to finish. */
  survivesHangUp = true;

  readonly files = new Map<string, Buffer>();
  readonly commands: string[] = [];
  /** Whatever a real device would not have understood or allowed. */
  readonly violations: string[] = [];
  pulls = 0;

  constructor(options: Partial<Phone> = {}) {
    Object.assign(this, options);
  }

  get features() {
    return this.apiLevel >= 28 ? 'shell_v2,cmd,stat_v2' : this.apiLevel >= 24 ? 'shell_v2,cmd' : '';
  }

  kill(pid: number) {
    this.processes = this.processes.filter((process) => process.pid !== pid);
  }

  /** Undefined for a service that it does not have. The service starts when the result is called. */
  service(name: string): ((peer: Peer) => Service) | undefined {
    if (name.startsWith('shell:')) return (peer) => this.#shell(name.slice('shell:'.length), peer);
    if (name === 'sync:') return (peer) => this.#sync(peer);
    if (name === 'track-jdwp') return (peer) => this.#trackJdwp(peer);
    this.violations.push(`unknown service ${name}`);
  }

  #trackJdwp(peer: Peer) {
    const pids = this.processes.filter((one) => one.debuggable).map(({ pid }) => `${pid}\n`);
    void peer.write(Buffer.from(hex4(pids.join(''))));
    return {};
  }

  #shell(command: string, peer: Peer): Service {
    this.commands.push(command);
    const afterHangUp = /^trap '' HUP; read -r line; (.+)$/.exec(command)?.[1];
    if (afterHangUp) return { hangUp: () => this.survivesHangUp && void this.#run(afterHangUp) };
    void this.#run(command).then(async (output) => {
      // As through a terminal.
      if (output) await peer.write(Buffer.from(output.replaceAll('\n', '\r\n')));
      peer.close();
    });
    return {};
  }

  async #run(command: string): Promise<string> {
    const lines = (rows: string[]) => rows.map((row) => `${row}\n`).join('');
    const packages = (names: string[]) => lines(names.map((name) => `package:${name}`));
    const { processes } = this;
    if (command === 'getprop') {
      const properties = {
        'ro.build.fingerprint': `fake/phone/phone:${this.apiLevel}/user`,
        'ro.build.version.sdk': this.apiLevel,
        'ro.debuggable': Number(this.userdebug),
        'ro.product.model': this.model,
      };
      return lines(Object.entries(properties).map(([key, value]) => `[${key}]: [${value}]`));
    }
    if (command === 'ps -A -o PID,NAME' && this.apiLevel >= 26)
      return lines(['  PID NAME', ...processes.map(({ pid, name }) => `${`${pid}`.padStart(5)} ${name}   `)]);
    if (command === 'ps' && this.apiLevel < 26) {
      const row = ({ pid, name }) =>
        `u0_a57    ${pid}  211   1046724 51248 ${pid % 2 ? 'SyS_epoll_' : '          '} 00000000 S ${name}`;
      return lines(['USER      PID   PPID  VSIZE  RSS   WCHAN            PC  NAME', ...processes.map(row)]);
    }
    if (command === 'pm list packages') return packages([...SYSTEM_PACKAGES, ...INSTALLED_PACKAGES]);
    if (command === 'pm list packages -3') return packages(INSTALLED_PACKAGES);
    if (command === 'ls /data/local/tmp | cat')
      return lines([...this.files.keys()].map((path) => path.slice(FOLDER.length)));
    const removed = /^rm -f ([\w/.-]+)$/.exec(command);
    if (removed) return (this.files.delete(removed[1]), '');
    const dump = /^am dumpheap (-g )?(-b png )?(\d+) (\/data\/local\/tmp\/[\w.-]+)$/.exec(command);
    if (!dump) return (this.violations.push(`unknown command ${command}`), 'sh: inaccessible or not found\n');
    const [, collect, bitmaps, pid, path] = dump;
    if (collect && this.apiLevel < 27) return 'Error: Unknown option: -g\n';
    if (bitmaps && this.apiLevel < 35) return 'Error: Unknown option: -b\n';
    return this.#dumpHeap(Number(pid), path);
  }

  async #dumpHeap(pid: number, path: string) {
    // `am` makes the file before it asks the process, so a refusal leaves one too.
    this.files.set(path, Buffer.alloc(0));
    if (this.amFailure) return this.amFailure;
    const process = this.processes.find((one) => one.pid === pid)!;
    if (!process.debuggable && !this.userdebug) {
      const thrown = `java.lang.SecurityException: Process not debuggable: ${process.name}\n\tat com.android.server.am.ActivityManagerService.dumpHeap(ActivityManagerService.java:1)\n`;
      return this.apiLevel >= 30
        ? `File: ${path}\n\nException occurred while executing 'dumpheap':\n${thrown}`
        : thrown;
    }
    const write = (bytes: Buffer) => this.files.has(path) && this.files.set(path, bytes);
    write(this.heap.subarray(0, this.heap.length >> 1));
    const written = Promise.resolve(this.whileDumping()).then((goOn) =>
      goOn === false ? new Promise(() => {}) : write(this.heap),
    );
    if (this.apiLevel < 29) return '';
    await written;
    return `File: ${path}\nWaiting for dump to finish...\n`;
  }

  #sync(peer: Peer): Service {
    let unread = Buffer.alloc(0);
    let open = true;
    const send = (id: string, ...parts: Buffer[]) => peer.write(Buffer.concat([Buffer.from(id), ...parts]));
    const fail = (message: string) => send('FAIL', words(message.length), Buffer.from(message));
    const answer = async (id: string, path: string) => {
      const file = this.files.get(path);
      const [mode, size] = file ? [0o100666, file.length] : [0, 0];
      if (id === 'STAT') return send(id, words(mode, size, file ? 1 : 0));
      if (id === 'LST2' && this.features.includes('stat_v2')) {
        // error, dev, ino, mode, nlink, uid, gid, size and three times
        return send(id, words(file ? 0 : 2, 0, 0, 0, 0, mode, 1, 2000, 2000, size, 0), Buffer.alloc(24));
      }
      if (id === 'QUIT') return peer.close();
      if (id !== 'RECV') return this.violations.push(`unknown sync request ${id}`);
      if (!file) return fail('open failed: No such file or directory');
      this.pulls++;
      const half = Math.floor(file.length / SYNC_DATA_MAX / 2) * SYNC_DATA_MAX;
      for (let at = 0; at < file.length && open; at += SYNC_DATA_MAX) {
        const failure = at === half && (await this.whilePulling());
        if (typeof failure === 'string') return fail(failure);
        const chunk = file.subarray(at, at + SYNC_DATA_MAX);
        await send('DATA', words(chunk.length), chunk);
      }
      await send('DONE', words(0));
    };
    return {
      hangUp: () => (open = false),
      receive(data) {
        unread = Buffer.concat([unread, data]);
        const end = unread.length >= 8 ? 8 + unread.readUInt32LE(4) : Infinity;
        if (unread.length < end) return;
        void answer(unread.toString('latin1', 0, 4), unread.toString('utf8', 8, end));
        unread = unread.subarray(end);
      },
    };
  }
}
