// A browser's blocking read takes about 0.6 ms, however small, and a read that runs beside others a third of that.
// Code that makes a row reads whatever it needs as it goes, so it is tried: a row that needs a page which is not in
// memory is given up, the pages that all rows need are fetched at once, and those rows are tried again.

/** Each row's pages must stay cached from one round to the next. */
const ROWS_AT_ONCE = 100;
/** Fewer rows gain nothing by waiting for each other. */
const FEWEST_ROWS = 3;
/** Every round starts a row again, so one that takes thousands of pages must not go on like that. */
const MOST_ROUNDS = 40;

/** Made once, because an error's stack costs more than a row. */
const POSTPONED = new Error('A read was postponed.');

/** How to fetch each page that this round has missed, by cache. */
let missed: Map<object, Map<number, () => Promise<void>>> | undefined;

/** For a cache that lacks a page. Inside `mapReadingTogether` it throws; otherwise the cache goes on to read the page. */
export function postponeRead(cache: object, page: number, fetch: () => Promise<void>): void {
  if (!missed) return;
  missed.set(cache, (missed.get(cache) ?? new Map()).set(page, fetch));
  throw POSTPONED;
}

/** As `items.map(make)`. Any read may end a call of `make`, as one that fails would, and it is then called again. */
export async function mapReadingTogether<Item, Row>(
  items: readonly Item[],
  make: (item: Item) => Row,
): Promise<Row[]> {
  const rows = new Array<Row>(items.length);
  for (let first = 0; first < items.length; first += ROWS_AT_ONCE) {
    const makeRow = (place: number) => void (rows[place] = make(items[place]));
    let waiting = items.slice(first, first + ROWS_AT_ONCE).map((_, place) => first + place);
    for (let round = 0; round < MOST_ROUNDS && waiting.length >= FEWEST_ROWS; round++)
      waiting = await tryEach(waiting, makeRow);
    waiting.forEach(makeRow);
  }
  return rows;
}

/** Resolves to the places that missed a page, once those pages are there. */
async function tryEach(places: number[], makeRow: (place: number) => void): Promise<number[]> {
  const fetches = (missed = new Map<object, Map<number, () => Promise<void>>>());
  const waiting: number[] = [];
  for (const place of places) {
    try {
      makeRow(place);
    } catch (error) {
      waiting.push(place);
      if (error === POSTPONED) continue;
      missed = undefined;
      throw error;
    }
  }
  missed = undefined;
  await Promise.all([...fetches.values()].flatMap((pages) => [...pages.values()].map((fetch) => fetch())));
  return waiting;
}
