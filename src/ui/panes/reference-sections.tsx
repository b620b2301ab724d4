import type { ReferencesArgs } from '../../analyses/objects/references';
import { withoutHiddenSuffix } from '../../heap/wording';
import { Answered } from '../widgets/answered';
import { ObjectLink } from '../widgets/links';
import { Badge } from '../widgets/states';
import { usePagedAnswer } from '../widgets/use-answer';
import { Fold } from './fold';
import type { ObjectSectionProps } from './object-pane';
import { Pager, usePaging } from './pager';
import { TreeRow } from './tree-row';

export function IncomingSection({ obj }: ObjectSectionProps) {
  return (
    <Fold name="incoming" title="Incoming references">
      <References object={obj.address} direction="incoming" />
    </Fold>
  );
}

export function OutgoingSection({ obj }: ObjectSectionProps) {
  return (
    <Fold name="outgoing" title="Outgoing references" closed>
      <References object={obj.address} direction="outgoing" />
    </Fold>
  );
}

/** Each row opens onto the next references in the same direction. */
function References({ object, direction }: ReferencesArgs) {
  const page = usePaging(20);
  return (
    <Answered answer={usePagedAnswer('references', { object, direction, ...page.paging })}>
      {({ total, references, offset }) => (
        <>
          {total === 0 && <p class="pane-remark">None</p>}
          <ul class="plain-list" key={offset}>
            {references.map((other) => (
              <TreeRow
                name={other.reference}
                retainedBytes={other.retainedBytes}
                beneath={<References object={other.address} direction={direction} />}
              >
                {other.referenceStrength && <Badge kind="warning">{other.referenceStrength}</Badge>}{' '}
                {direction === 'incoming' && other.strength === 'unreachable' && <Badge>garbage</Badge>}{' '}
                <span class="field-name" title={other.reference}>
                  {withoutHiddenSuffix(other.reference)}
                </span>{' '}
                <ObjectLink obj={other} />
              </TreeRow>
            ))}
          </ul>
          <Pager total={total} {...page} />
        </>
      )}
    </Answered>
  );
}
