import { distance } from 'fastest-levenshtein';
import { simpleName } from '../heap/obj';

const MOST_SUGGESTED = 3;
/** Comparing costs the product of the lengths, and nobody mistypes a longer name by one letter. */
const LONGEST_COMPARED = 200;

/** The names that `typed` most likely meant: a slip of the fingers, of case, or of the package. */
export function closestTo(typed: string, names: Iterable<string>): string[] {
  const wanted = typed.toLowerCase().slice(0, LONGEST_COMPARED);
  const lastPart = (name: string) => simpleName(name.replaceAll('$', '.'));
  const allowed = Math.min(3, Math.ceil(lastPart(wanted).length / 4) + (lastPart(wanted).length > 3 ? 1 : 0));
  const scored: [name: string, cost: number][] = [];
  for (const name of names) {
    const lower = name.toLowerCase();
    const cost = Math.min(distance(wanted, lower), distance(lastPart(wanted), lastPart(lower)) + 1);
    if (cost <= allowed) scored.push([name, cost]);
  }
  scored.sort((a, b) => a[1] - b[1] || a[0].length - b[0].length);
  const best = scored.filter(([, cost]) => cost === scored[0][1]);
  return [...new Set(best.map(([name]) => name))].slice(0, MOST_SUGGESTED);
}

/** A sentence with a space before it, or nothing. */
export const didYouMean = (names: string[]): string =>
  names.length > 0 ? ` Did you mean ${names.join(' or ')}?` : '';
