import { signal, type Signal } from '@preact/signals-core';
import type { Visibility } from '../../heap/obj';
import { Connection, type Peer } from './connection';

/** In `restricted`, stands for every way in. */
export const EVERYONE = '*';

export const DISCONNECTED = 'The person disconnected this agent. Ask them to let it connect again.';

/** Who is connected, and the person's say over them. No tool is given this. */
export class Connections {
  readonly open = signal<Connection[]>([]);
  /** The ways in that the person disconnected. They stay out until let back, or an agent could just return. */
  readonly barred = signal<string[]>([]);
  /** The ways in whose connections start at `none`, so that connecting again does not undo that choice. */
  readonly restricted: Signal<string[]>;

  constructor(restricted = signal<string[]>([])) {
    this.restricted = restricted;
  }

  connect(peer: Peer): Connection {
    const restricted = this.restricted.peek().some((via) => via === peer.via || via === EVERYONE);
    const onClose = () => {
      this.open.value = this.open.peek().filter((other) => other !== connection);
      peer.onClose?.();
    };
    const connection = new Connection({ ...peer, onClose }, restricted ? 'none' : 'masked');
    if (this.barred.peek().includes(peer.via)) connection.close(DISCONNECTED);
    else this.open.value = [...this.open.peek(), connection];
    return connection;
  }

  setVisibility(connection: Connection, visibility: Visibility): void {
    connection.visibility.value = visibility;
    this.restrict(connection.peer.via, visibility === 'none');
  }

  restrict(via: string, restricted: boolean): void {
    this.restricted.value = [
      ...this.restricted.peek().filter((other) => other !== via),
      ...(restricted ? [via] : []),
    ];
  }

  disconnect(via: string): void {
    this.barred.value = [...new Set([...this.barred.peek(), via])];
    for (const connection of this.open.peek())
      if (connection.peer.via === via) connection.close(DISCONNECTED);
  }

  letBack(via: string): void {
    this.barred.value = this.barred.peek().filter((other) => other !== via);
  }
}
