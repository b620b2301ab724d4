import { effect } from '@preact/signals-core';
import type { ToolHost } from '../../tools/registry/host';
import type { CommandFunctions, Remote } from './protocol';

/** Keeps the window's record log and the command's the same, by giving each what it lacks. */
export class RecordExchange {
  /** Settles once the window has the command's records for every dump that is open. */
  caughtUp: Promise<unknown> = Promise.resolve();
  /** The dumps that have been open while paired, and the records that are about none. */
  readonly #followed = new Set(['']);
  readonly #due = new Set<string>();
  readonly #stops: (() => void)[] = [];
  #last: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly host: ToolHost,
    private readonly command: Remote<CommandFunctions>,
    private readonly onFailure: (error: unknown) => void,
  ) {}

  /** Exchanges everything that either side has, and from then on whatever changes. */
  async start(): Promise<void> {
    const { dumps, records } = this.host;
    const [recorded] = await Promise.all([this.command.recordedDumps(), dumps.loaded]);
    for (const dump of [...recorded, ...dumps.recent.peek().flatMap(({ identities }) => identities)]) {
      this.#due.add(dump);
    }
    records.onErased = (ids) => void this.command.eraseRecords(ids).catch(this.onFailure);
    this.#stops.push(
      () => (records.onErased = undefined),
      effect(() => {
        const before = this.#followed.size;
        for (const dump of dumps.open.value) this.#followed.add(dump.identity.value);
        if (this.#followed.size > before) this.caughtUp = this.exchange();
      }),
      records.revision.subscribe(() => void this.exchange()),
    );
    await this.#last;
  }

  stop(): void {
    for (const stop of this.#stops.splice(0)) stop();
  }

  /** Never rejects. Requests that come during a round share the next one. */
  async exchange(): Promise<void> {
    for (const dump of this.#followed) this.#due.add(dump);
    await (this.#last = this.#last.then(() => {
      const due = [...this.#due];
      this.#due.clear();
      return Promise.all(due.map((dump) => this.#exchangeFor(dump).catch(this.onFailure)));
    }));
  }

  async #exchangeFor(dump: string): Promise<void> {
    const { records: log } = this.host;
    const { records, wanted } = await this.command.compareRecords(dump, await log.ids({ dump }));
    if (wanted.length > 0) {
      const ids = new Set(wanted);
      const lacked = (await log.everything(dump)).filter(({ id }) => ids.has(id));
      await this.command.addRecords(dump, lacked);
    }
    if (records.length > 0) await log.merge(records);
  }
}
