import { signal, type Signal } from '@preact/signals-core';

/** Which other sites the person lets in. */
export class OriginApprovals {
  readonly allowed: Signal<string[]>;
  /** The question on screen. There is one at a time, so a second site cannot slip in under a click meant for the first. */
  readonly asking = signal<{ origin: string; answer(allow: boolean): void } | undefined>(undefined);
  /** Not asked about again until the page reloads: a client knocks many times a second. */
  readonly #refused = new Set<string>();

  constructor(allowed: Signal<string[]>) {
    this.allowed = allowed;
  }

  ask(origin: string, onAllowed: () => void): void {
    if (this.asking.peek() || this.#refused.has(origin)) return;
    const answer = (allow: boolean) => {
      this.asking.value = undefined;
      if (!allow) return void this.#refused.add(origin);
      this.allowed.value = [...new Set([...this.allowed.peek(), origin])];
      onAllowed();
    };
    this.asking.value = { origin, answer };
  }

  withdraw(origin: string): void {
    this.#refused.add(origin);
    this.allowed.value = this.allowed.peek().filter((other) => other !== origin);
  }
}
