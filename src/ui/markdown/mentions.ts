import { isPlatform } from '../../heap/platform-classes';
import { normalAddress } from '../../investigation/place';

/** A stretch of prose that may name something in a dump. */
export interface Mention {
  at: number;
  text: string;
  kind: 'address' | 'class';
}

const WORD = /[\p{L}\p{N}_$]+(?:\.[\p{L}_$][\p{L}\p{N}_$]*)*(?:\[\])*/gu;
/** The packages and the class, without a member that follows: `com.shop.Cart` of `com.shop.Cart.items`. */
const CLASS_PART = /^(?:[^.\p{Lu}][^.]*\.)*\p{Lu}[^.]*/u;

export function mentionsIn(prose: string): Mention[] {
  return [...prose.matchAll(WORD)].flatMap(({ 0: word, index: at }): Mention[] => {
    const [first] = word.split('.');
    if (normalAddress(first)) return [{ at, text: first, kind: 'address' }];
    // Obfuscated names and primitive arrays have no capital.
    const text = CLASS_PART.exec(word)?.[0] ?? (/[.[]/.test(word) ? word : undefined);
    return text ? [{ at, text, kind: 'class' }] : [];
  });
}

/** A sentence may start with "Set" or "Thread" and not mean the platform's class. */
export const isLikelyProse = (word: string, className: string, before: string): boolean =>
  word.length < 3 ||
  (/^\p{Lu}\p{Ll}+$/u.test(word) && isPlatform(className) && /(^|[.!?:])\s*$/.test(before));
