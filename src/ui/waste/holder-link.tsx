import type { Holder } from '../../analyses/holders/holder-keys';
import { PlaceLink } from '../widgets/links';

/** `Class.field`, which leads to that class's instances. */
export function HolderLink({ holder, holderClass }: Holder) {
  if (!holderClass) return <span class="muted">{holder}</span>;
  return (
    <PlaceLink place={{ kind: 'objects', className: holderClass, include: 'subclasses' }} title={holderClass}>
      {holder}
    </PlaceLink>
  );
}
