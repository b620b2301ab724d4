import { batch, computed, signal } from '@preact/signals';
import { formatPlace, parsePlace, type Place } from '../../investigation/place';
import type { OpenDump } from '../../tools/dumps/open-dump';

/** One step in a tab's history. */
export interface Visit {
  id: string;
  place: Place;
  /** The object that was selected there. */
  inspected?: string;
  /** A better name than the place gives, once the screen knows one. */
  title?: string;
  /** What its screen wants to find again, such as how far it was scrolled. */
  kept: Map<string, object>;
}

/** A tab as plain data. It keeps its ids, by which the browser's history knows it. */
export interface SavedTab {
  id: string;
  at: number;
  visits: (Omit<Visit, 'place' | 'kept'> & { place: string })[];
}

const LONGEST_HISTORY = 200;

// The browser's history outlives the page, so ids must not repeat after a reload.
let lastId = 0;
const nextId = () => `${performance.timeOrigin}/${++lastId}`;

/** A trail through one dump. */
export class Tab {
  readonly id: string;
  readonly #visits = signal<Visit[]>([]);
  readonly #at = signal(-1);
  readonly visit = computed(() => this.#visits.value[this.#at.value]);
  readonly place = computed(() => this.visit.value.place);

  constructor(
    readonly dump: OpenDump,
    start: Place | SavedTab,
  ) {
    this.id = 'visits' in start ? start.id : nextId();
    if (!('visits' in start)) {
      this.push(start);
      return;
    }
    this.#at.value = start.at;
    this.#visits.value = start.visits.map((visit) => ({
      ...visit,
      place: parsePlace(visit.place) ?? { kind: 'overview' },
      kept: new Map(),
    }));
  }

  /** Without the titles, which can quote the heap. */
  get saved(): SavedTab {
    const visits = this.#visits.value.map(({ id, place, inspected }) => ({
      id,
      place: formatPlace(place),
      inspected,
    }));
    return { id: this.id, at: this.#at.value, visits };
  }

  isAt(place: Place): boolean {
    return formatPlace(place) === formatPlace(this.place.peek());
  }

  push(place: Place): void {
    const visits = [
      ...this.#visits.peek().slice(0, this.#at.peek() + 1),
      { id: nextId(), place, kept: new Map() },
    ];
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
