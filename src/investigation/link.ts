import { shortIdentity } from '../bytes/fingerprint';
import { partsOf, placeFrom, type Place } from './place';

export interface Link {
  fileName: string;
  /** The dump's identity or the start of it. A typed link may leave it out. */
  identity?: string;
  place: Place;
}

/** The fragment to put after the app's URL: `#/leak.hprof~3fa9c1/object/0x12d368b8`. */
export function formatLink({ fileName, identity, place }: Link): string {
  const { kind, subject, query } = partsOf(place);
  const dump = encode(fileName) + (identity ? `~${shortIdentity(identity)}` : '');
  return `#/${dump}/${kind}${subject ? `/${encode(subject)}` : ''}${query && `?${query}`}`;
}

/** Reads a fragment or a whole URL. A link that names no place leads to the overview. */
export function parseLink(url: string): Link | undefined {
  const match = /^[^#]*#\/([^/?]+)(?:\/([^/?]*)(?:\/([^?]*))?)?(?:\?(.*))?$/s.exec(url.trim());
  if (!match) return undefined;
  const [, dump, kind, subject = '', query = ''] = match;
  const [, name = dump, identity] = /^(.+)~([0-9a-f]{4,})$/s.exec(dump) ?? [];
  try {
    const place = placeFrom({ kind: kind || 'overview', subject: decodeURIComponent(subject), query });
    return place && { fileName: decodeURIComponent(name), ...(identity && { identity }), place };
  } catch {
    // A stray percent sign.
    return undefined;
  }
}

/** Also escapes the tilde, which starts an identity, and the brackets that would end a markdown link. */
function encode(text: string): string {
  return encodeURIComponent(text.toWellFormed())
    .replace(/[~()]/g, (character) => `%${character.charCodeAt(0).toString(16).toUpperCase()}`)
    .replaceAll('%24', '$');
}
