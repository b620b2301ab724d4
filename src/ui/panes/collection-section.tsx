import { isObj } from '../../heap/obj';
import { Answered } from '../widgets/answered';
import { Notice } from '../widgets/states';
import { usePagedAnswer } from '../widgets/use-answer';
import { ValueRow, ValueText } from './field-rows';
import { Fold } from './fold';
import type { ObjectSectionProps } from './object-pane';
import { Pager, usePaging } from './pager';

export function CollectionSection({ obj: { collection, address, fileNeeded } }: ObjectSectionProps) {
  if (!collection || fileNeeded) return null;
  return (
    <Fold name="contents" title={collection.kind === 'map' ? 'Entries' : 'Elements'} count={collection.size}>
      <CollectionContents address={address} />
    </Fold>
  );
}

export function CollectionContents({ address }: { address: string }) {
  const page = usePaging(20);
  const answer = usePagedAnswer('collectionContents', { object: address, ...page.paging });
  return (
    <Answered answer={answer}>
      {({ total, elements, entries, warning, offset }) => (
        <>
          {warning && <Notice kind="warning">{warning}</Notice>}
          {total === 0 && <p class="pane-remark">Empty</p>}
          <ul class="plain-list" key={offset}>
            {elements?.map((value, at) => (
              <ValueRow name={`[${offset + at}]`} value={value} />
            ))}
            {entries?.map(({ key, value }) => (
              <ValueRow
                name={isObj(key) ? (key.text ?? key.preview ?? key.address) : String(key)}
                value={value}
              >
                <span class="entry-key truncate">
                  <ValueText value={key} />
                </span>{' '}
                →
              </ValueRow>
            ))}
          </ul>
          <Pager total={total} {...page} />
        </>
      )}
    </Answered>
  );
}
