import { simpleName, type Obj } from '../../heap/obj';
import { formatCount, nameOf, withoutHiddenSuffix } from '../../heap/wording';

/** A piece of a sentence. The window makes links of those that name something. */
export type Phrase =
  | string
  | { text: string; address?: string; className?: string; style?: 'code' | 'strong' }
  /** Stands for the thread's name, which is a heap value and so is put in last. */
  | { text: string; address: string; isThread: true };

export type Sentence = Phrase[];

export const textOf = (sentence: Sentence): string =>
  sentence.map((phrase) => (typeof phrase === 'string' ? phrase : phrase.text)).join('');

export const objectPhrase = (obj: Obj): Phrase => ({ text: nameOf(obj), address: obj.address });

export const threadPhrase = ({ address }: Obj): Phrase => ({ text: address, address, isThread: true });

/** `1,200 Session objects`, `one byte[] array`. */
export function countPhrase(count: number, className: string): Sentence {
  const number = count === 1 ? 'one' : formatCount(count);
  if (className === 'java.lang.Class')
    return [{ text: `${number} ${count === 1 ? 'class' : 'classes'}`, className }];
  const noun = className.endsWith('[]') ? ' array' : ' object';
  return [
    `${number} `,
    { text: withoutHiddenSuffix(simpleName(className)), className },
    count === 1 ? noun : `${noun}s`,
  ];
}

/** `a, b and c`. */
export const listPhrase = (items: Sentence[]): Sentence =>
  items.flatMap((item, place) => [place === 0 ? '' : place === items.length - 1 ? ' and ' : ', ', ...item]);
