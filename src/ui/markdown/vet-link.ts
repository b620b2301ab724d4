import { parseLink, type Link } from '../../investigation/link';
import { parsePlace, type Place } from '../../investigation/place';

export type VettedLink = { place: Place } | { link: Link } | { url: URL };

/** Where a link written by a stranger may lead: into a dump, or to a web page. Anything else is not a link. */
export function vetLink(href: string, appUrl: string): VettedLink | undefined {
  const place = parsePlace(href);
  if (place) return { place };
  const link = parseLink(href);
  const isOurs = href.startsWith('#/') || href.startsWith(`${appUrl}#/`);
  // A colleague's copy of Holdfast lives elsewhere, and its links name the same dumps.
  if (link && (isOurs || link.identity?.length === 6)) return { link };
  const url = URL.parse(href);
  return url && /^https?:$/.test(url.protocol) && !url.username && !url.password ? { url } : undefined;
}
