import type { Phrase, Sentence } from '../../analyses/suspects/sentence';
import type { Place } from '../../investigation/place';
import { CodeName } from '../widgets/code-name';
import { PlaceLink } from '../widgets/links';

/** An analysis's sentence, with a link for everything that it names. */
export function Said({ sentence }: { sentence: Sentence }) {
  return <>{sentence.map((phrase) => (typeof phrase === 'string' ? phrase : <Named phrase={phrase} />))}</>;
}

function Named({ phrase }: { phrase: Exclude<Phrase, string> }) {
  const { text, address, className, style }: Extract<Phrase, { style?: unknown }> = phrase;
  const Style = style ?? 'span';
  const place: Place | undefined = address
    ? { kind: 'object', address }
    : className
      ? { kind: 'objects', className }
      : undefined;
  const styled = <Style>{style === 'code' ? <CodeName text={text} /> : text}</Style>;
  return place ? <PlaceLink place={place}>{styled}</PlaceLink> : styled;
}
