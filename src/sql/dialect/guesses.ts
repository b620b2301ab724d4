import type { Kind } from '../tables';

/** `native` is a subscript of SQL's own, on an array, a map or a row. */
export type Reading = Kind | 'native';

/** A point where the translation depends on a type that only binding or running the query reveals. */
export class Guess<Option extends string = string> {
  place = 0;

  constructor(public options: Option[]) {}

  get chosen(): Option {
    return this.options[this.place];
  }
}

/** Where a query reads a field or an element. */
export interface Site {
  /** Field names, virtual keys and indexes. Undefined when each row brings its own. */
  path: string[] | undefined;
  isStatic: boolean;
  guess: Guess<Reading>;
  /** The kinds met so far. Undefined when the kind is not in question. */
  seen: Set<Kind> | undefined;
  /** As the query wrote it. */
  text: string;
}

/** Thrown from inside the engine once a guess is corrected. */
export class WrongGuess extends Error {}

export const ANY_KIND: Kind[] = ['object', 'text', 'long', 'double', 'boolean'];

/** Enough for every mix of three subscripts that could each be anything. */
const MOST_TRIES = 200;
/** A guess that fails only as the query runs may have taken long to fail. */
const TRIES_FOR_A_RUN = 25;

/** What is known of one query's types. It outlives each attempt to run the query. */
export class Guesses {
  /** The engine names a site by its place here. */
  readonly sites: Site[] = [];
  readonly #placeByKey = new Map<string, number>();
  readonly #guesses = new Map<string, Guess>();
  #tries = 0;

  /** Expressions with one key share a site, without which `GROUP BY` would not see that they are equal. */
  siteFor(key: string, make: () => Site): number {
    if (!this.#placeByKey.has(key)) {
      const site = make();
      this.#placeByKey.set(key, this.sites.push(site) - 1);
      this.#guesses.set(key, site.guess);
    }
    return this.#placeByKey.get(key)!;
  }

  choose(key: string, options: string[]): string {
    if (!this.#guesses.has(key)) this.#guesses.set(key, new Guess(options));
    return this.#guesses.get(key)!.chosen;
  }

  /** Moves on to the next mix of guesses, like an odometer. False once there is none. */
  tryOthers(hasRun: boolean): boolean {
    if ((this.#tries += hasRun ? TRIES_FOR_A_RUN : 1) > MOST_TRIES) return false;
    for (const guess of this.#guesses.values()) {
      guess.place = (guess.place + 1) % guess.options.length;
      if (guess.place > 0) return true;
    }
    return false;
  }

  /** Call when a site meets a kind that it has not met. Throws if the query must be run again. */
  learn(site: Site, kind: Kind | 'native'): void {
    const before = site.guess.chosen;
    if (kind !== 'native') site.seen!.add(kind);
    site.guess.options =
      kind === 'native' ? [kind] : [...new Set([...readingsOf([...site.seen!]), ...ANY_KIND])];
    site.guess.place = 0;
    if (site.guess.chosen === before) return;
    this.#tries = 0;
    throw new WrongGuess();
  }
}

/** Whether every value of one kind can be given exactly as the other. */
export function fits(kind: Kind, reading: Reading): boolean {
  if (kind === reading || reading === 'text') return true;
  return (
    (kind === 'int' && reading === 'long') || (reading === 'double' && (kind === 'int' || kind === 'float'))
  );
}

/** Mixed kinds are text, unless the query only makes sense with some of them. */
function readingsOf(seen: Kind[]): Reading[] {
  const wider: Kind[] = ['long', 'double', 'text'];
  const common = [...seen, ...wider].find((reading) => seen.every((kind) => fits(kind, reading)))!;
  if (common !== 'text') return [common];
  const numbers = seen.filter((kind) => fits(kind, 'long') || fits(kind, 'double'));
  const ofNumbers = numbers.length > 0 && numbers.length < seen.length ? readingsOf(numbers) : [];
  return [...new Set([common, ...ofNumbers, ...seen])];
}
