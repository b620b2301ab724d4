import type { Random } from './fuzz';

const AWKWARD = [
  ...'\0\r\n\t "\'`\\%#?&=/:~$.,;()[]{}<>-*é顧\ufeff\u2028\ud800💥',
  ...['__proto__', 'constructor', 'null', '-1', '1e999', '4294967296', '9'.repeat(30), '%00', '%e0%80'],
];

/** Cuts, repeats, moves and inserts. `words` are the pieces that mean something in this kind of text. */
export function mangleText(text: string, { below, pick, chance }: Random, words: string[] = []) {
  for (let changes = 1 + below(3); changes > 0; changes--) {
    const at = below(text.length + 1);
    const end = Math.min(text.length, at + 1 + below(pick([2, 10, 80])));
    const [before, piece, after] = [text.slice(0, at), text.slice(at, end), text.slice(end)];
    const word = pick(words.length > 0 && chance(0.6) ? words : AWKWARD);
    text = pick([
      () => before,
      () => before + after,
      () => before + word + after,
      () => before + word + piece + after,
      () => before + word + piece + after,
      () => before + text.slice(below(text.length)).slice(0, 30) + piece + after,
      // Long enough to show a pattern that backtracks, or a parser that recurses.
      () => before + pick([piece, word]).repeat(chance(0.05) ? 5000 : 2) + after,
    ])();
  }
  return text;
}
