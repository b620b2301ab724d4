import { signal } from '@preact/signals';
import type { LoadRows } from './table-model';

const PAGE_ROWS = 100;
const MOST_PAGES = 50;

/** The rows of one list that have been fetched. One page is asked for at a time, so a fast scroll queues nothing. */
export class RowPages<Row> {
  readonly total = signal<number | undefined>(undefined);
  readonly error = signal<Error | undefined>(undefined);
  readonly progress = signal<number | undefined>(undefined);
  readonly #pages = signal<ReadonlyMap<number, readonly Row[]>>(new Map());
  readonly #stopping = new AbortController();
  #loading = false;
  #wanted: number[] = [];

  constructor(private readonly load: LoadRows<Row>) {}

  at(index: number): Row | undefined {
    return this.#pages.value.get(Math.floor(index / PAGE_ROWS))?.[index % PAGE_ROWS];
  }

  want(first: number, last: number): void {
    this.#wanted = [];
    for (let page = Math.floor(first / PAGE_ROWS); page * PAGE_ROWS <= last; page++) this.#wanted.push(page);
    if (!this.#loading && !this.error.peek() && this.#missingPage() !== undefined) void this.#fetchWanted();
  }

  stop(): void {
    this.#stopping.abort();
    this.error.value ??= new Error('Cancelled.');
  }

  #missingPage(): number | undefined {
    return this.#wanted.find((page) => !this.#pages.peek().has(page));
  }

  async #fetchWanted(): Promise<void> {
    const task = {
      signal: this.#stopping.signal,
      onProgress: (fraction: number) => (this.progress.value = fraction),
    };
    this.#loading = true;
    try {
      for (let page = this.#missingPage(); page !== undefined; page = this.#missingPage()) {
        const { total, rows } = await this.load({ offset: page * PAGE_ROWS, limit: PAGE_ROWS }, task);
        task.signal.throwIfAborted();
        this.#pages.value = new Map([...this.#pages.peek()].slice(1 - MOST_PAGES)).set(page, rows);
        this.total.value = total;
      }
    } catch (error) {
      this.error.value ??= error instanceof Error ? error : new Error(String(error));
    } finally {
      this.#loading = false;
      this.progress.value = undefined;
    }
  }
}
