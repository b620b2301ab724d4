import { signal } from '@preact/signals';
import { dumps } from '../../tools/dumps/browser-dumps';
import type { OpenDump } from '../../tools/dumps/open-dump';
import type { Connection } from '../../tools/registry/connection';
import { connections } from '../agents/agents';
import { askConsent } from './connections/consent-dialog';

export interface Reader {
  url: string;
  model: string;
  /** Undefined when the model runs on this machine. */
  recipient: string | undefined;
}

/** A model's connection to the registry, which is where the person's say over what it sees is kept. */
export class ModelAccess {
  readonly current = signal<{ reader: Reader; connection: Connection } | undefined>(undefined);
  readonly #dump: OpenDump;

  constructor(dump: OpenDump) {
    this.#dump = dump;
  }

  /** Undefined if the person refuses. Consent is for one model, and the dumps that were open when it was given. */
  async connect(reader: Reader): Promise<Connection | undefined> {
    const current = this.current.peek();
    if (current && !current.connection.closed && JSON.stringify(current.reader) === JSON.stringify(reader))
      return current.connection;
    this.close();
    const { model, recipient } = reader;
    const allowed = dumps.open.peek();
    const dumpNames = [...new Set([this.#dump, ...allowed])].map((dump) => dump.name.peek());
    const consent = recipient && (await askConsent({ model, recipient, dumpNames }));
    if (recipient && !consent) return undefined;

    const via = `the chat (${recipient ?? 'on this machine'})`;
    // Asking a question is letting it back.
    connections.letBack(via);
    const connection = connections.connect({
      via,
      isOnScreen: true,
      scope: recipient ? (dump) => allowed.includes(dump as OpenDump) : undefined,
    });
    connection.client.value = model;
    if (consent) connection.visibility.value = consent;
    this.current.value = { reader, connection };
    return connection;
  }

  close(): void {
    this.current.peek()?.connection.close();
    this.current.value = undefined;
  }
}
