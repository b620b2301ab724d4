import { batch, computed, signal } from '@preact/signals';
import { formatPlace, type Place } from '../../investigation/place';
import type { OpenDump } from '../../tools/dumps/open-dump';

/** One step in a tab's history. */
export interface Visit {
  id: string;
  place: Place;
  /** The object that was selected there. */
  inspected?: string;
  /** A better name than the place gives, once the screen knows one. */
  title?: string;
}

const LONGEST_HISTORY = 200;

// The browser's history outlives the page, so ids must not repeat after a reload.
let lastId = 0;
const nextId = () => `${performance.timeOrigin}/${++lastId}`;

/** A trail through one dump. */
export class Tab {
  readonly id = nextId();
  readonly #visits = signal<Visit[]>([]);
  readonly #at = signal(-1);
  readonly visit = computed(() => this.#visits.value[this.#at.value]);
  readonly place = computed(() => this.visit.value.place);

  constructor(
    readonly dump: OpenDump,
    place: Place,
  ) {
    this.push(place);
  }

  isAt(place: Place): boolean {
    return formatPlace(place) === formatPlace(this.place.peek());
  }

  push(place: Place): void {
    const visits = [...this.#visits.peek().slice(0, this.#at.peek() + 1), { id: nextId(), place }];
    batch(() => {
      this.#visits.value = visits.slice(-LONGEST_HISTORY);
      this.#at.value = this.#visits.peek().length - 1;
    });
  }

  amend(change: Partial<Visit>): void {
    this.#visits.value = this.#visits.peek().with(this.#at.peek(), { ...this.visit.peek(), ...change });
  }

  canStep(by: number): boolean {
    return this.#at.value + by in this.#visits.value;
  }

  step(by: number): void {
    if (this.canStep(by)) this.#at.value += by;
  }

  /** False when a later turn has dropped that visit. */
  returnTo(visitId: string): boolean {
    const at = this.#visits.peek().findIndex(({ id }) => id === visitId);
    if (at >= 0) this.#at.value = at;
    return at >= 0;
  }
}
