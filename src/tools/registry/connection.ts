import { signal } from '@preact/signals-core';
import type { DeviceService } from '../../device/service';
import type { Visibility } from '../../heap/obj';
import { Refusal } from '../../heap/refusal';
import { newSessionId } from '../../investigation/agent-log';
import { greatest, type Exposure } from '../../investigation/exposure';
import type { PeerFiles } from './peer-files';

const LONGEST_CLIENT_NAME = 60;

export interface Peer {
  /** How it came in, as the person reads it: `WebMCP`, an origin. The client cannot choose this. */
  via: string;
  /** Confines it to the open dumps that this accepts. It then sees no recent ones, and opens none. */
  scope?(dump: object): boolean;
  /** Only an agent that came through the `holdfast` command can name paths. */
  files?: PeerFiles;
  /** Takes the place of the host's devices. */
  devices?: DeviceService;
  /** It answers on a screen of the window, which the person must not be moved off. */
  isOnScreen?: boolean;
  /** Continues this session of the log. */
  session?: string;
  /** Called once, when the connection ends, after its running calls were told to stop. */
  onClose?(): void;
}

/** One agent's stay: a session in the log, with what the person lets it see. */
export class Connection {
  readonly session: string;
  readonly peer: Peer;
  /** The name that the client gave itself. */
  readonly client = signal('An agent');
  /** Only the person changes this, through `Connections`. */
  readonly visibility;
  readonly runningCalls = signal(0);
  /** The most that it has been shown. What it writes may quote that much, even after it is shown less. */
  exposure: Exposure = 'none';
  /** Why it ended. */
  closed: Refusal | undefined;

  readonly #running = new Set<AbortController>();
  readonly #lastInLine = new WeakMap<object, Promise<unknown>>();

  constructor(peer: Peer, visibility: Visibility) {
    this.peer = peer;
    this.session = peer.session ?? newSessionId();
    this.visibility = signal(visibility);
  }

  /** Other agents read the name, so it is settled before this one has been shown anything. */
  introduce(client: string): void {
    if (this.exposure === 'none') this.client.value = client.slice(0, LONGEST_CLIENT_NAME);
  }

  /** The visibility for a call that starts now. */
  reveal(): Visibility {
    const visibility = this.visibility.peek();
    this.exposure = greatest([this.exposure, visibility]);
    return visibility;
  }

  /** Tracks a call until the function that this returns is called. */
  track(call: AbortController): () => void {
    this.#running.add(call);
    this.runningCalls.value = this.#running.size;
    return () => {
      this.#running.delete(call);
      this.runningCalls.value = this.#running.size;
    };
  }

  /**
   * A connection's calls about one dump run one at a time, in order, so a flood from one agent leaves room for
   * the window and the others. `work` must settle once its call is stopped.
   */
  inTurn<Result>(dump: object, work: () => Promise<Result>): Promise<Result> {
    const result = (this.#lastInLine.get(dump) ?? Promise.resolve()).then(work);
    const done = () => undefined;
    this.#lastInLine.set(dump, result.then(done, done));
    return result;
  }

  close(why = 'The connection was closed.'): void {
    if (this.closed) return;
    this.closed = new Refusal(why);
    for (const call of this.#running) call.abort(this.closed);
    this.peer.onClose?.();
  }
}
