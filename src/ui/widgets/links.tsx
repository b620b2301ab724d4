import type { ComponentChildren } from 'preact';
import { useContext } from 'preact/hooks';
import { simpleName, type Obj } from '../../heap/obj';
import { nameOf, quoted } from '../../heap/wording';
import type { Place } from '../../investigation/place';
import type { OpenDump } from '../../tools/dumps/open-dump';
import { activeDump, addTab, go, hrefOf } from '../navigation/navigation';
import { DumpContext } from './use-dump';
import './widgets.css';

interface PlaceLinkProps {
  place: Place;
  /** Default: the surrounding screen's. */
  dump?: OpenDump;
  class?: string;
  title?: string;
  'aria-current'?: 'page';
  children: ComponentChildren;
}

/**
 * A real anchor, so it can be copied or dragged. A middle or Ctrl click opens a tab of this window, because a
 * browser tab would load the dump a second time; Shift leaves it to the browser.
 */
export function PlaceLink({ place, dump, ...rest }: PlaceLinkProps) {
  const around = useContext(DumpContext);
  const target = dump ?? around ?? activeDump.value;
  function follow(event: MouseEvent) {
    if (event.button > 1 || event.shiftKey || event.altKey) return;
    const aside = event.button === 1 || event.ctrlKey || event.metaKey;
    if (aside && !target) return;
    event.preventDefault();
    if (aside && target && target === activeDump.value) addTab(target, place);
    else go(place, { dump: target, newTab: aside });
  }
  return <a href={hrefOf(place, target)} onClick={follow} onAuxClick={follow} {...rest} />;
}

interface ObjectLinkProps {
  obj: Obj;
  /** Leaves out the address and the value, for a sentence or a narrow place. */
  brief?: boolean;
}

export function ObjectLink({ obj, brief }: ObjectLinkProps) {
  const { address } = obj;
  const title = `${obj.classObjectOf ?? obj.className} ${address}`;
  return (
    <>
      <PlaceLink class="object-link" place={{ kind: 'object', address }} title={title}>
        {nameOf(obj)}
        {!brief && <span class="address"> {address}</span>}
      </PlaceLink>
      {!brief && <Preview obj={obj} />}
    </>
  );
}

/** What a string, a boxed number, an enum or a date stands for. */
export function Preview({ obj: { text, textLength = 0, preview } }: { obj: Obj }) {
  if (text === undefined) return preview === undefined ? null : <span class="value-number"> {preview}</span>;
  return (
    <span class="value-text">
      {' '}
      {quoted(text)}
      {textLength > text.length && '…'}
    </span>
  );
}

/** Leads to the class's instances. */
export function ClassLink({ name, full }: { name: string; full?: boolean }) {
  const simple = simpleName(name);
  return (
    <PlaceLink place={{ kind: 'objects', className: name }} title={name}>
      {full && <span class="muted">{name.slice(0, -simple.length)}</span>}
      {simple}
    </PlaceLink>
  );
}
