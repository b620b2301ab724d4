import { useState } from 'preact/hooks';
import type { NodeKey } from '../../analyses/dominators/node';
import type { Crumb } from '../../analyses/dominators/path';
import { formatCount } from '../../heap/wording';
import type { Place } from '../../investigation/place';
import { PlaceLink } from '../widgets/links';
import { cellName } from './cell-names';

const SHOWN_FIRST = 1;
const SHOWN_LAST = 3;

export function Breadcrumb({ crumbs, placeOf }: { crumbs: readonly Crumb[]; placeOf(key: NodeKey): Place }) {
  const [unfolded, setUnfolded] = useState<readonly Crumb[]>();
  const hidden = crumbs.length - SHOWN_FIRST - SHOWN_LAST;
  const folds = hidden > 1 && unfolded !== crumbs;
  const items = crumbs.map((crumb, i) => (
    <li key={crumb.key}>
      {crumb.afterGap && <span title="Dominators left out">… </span>}
      <PlaceLink
        place={placeOf(crumb.key)}
        title={crumb.classObjectOf ?? crumb.className}
        aria-current={i === crumbs.length - 1 ? 'page' : undefined}
      >
        {cellName(crumb)}
        {crumb.run && ` ×${formatCount(crumb.run)}`}
      </PlaceLink>
    </li>
  ));
  const fold = (
    <li key="fold" class="breadcrumb-fold">
      <button type="button" onClick={() => setUnfolded(crumbs)}>
        {hidden} more
      </button>
    </li>
  );
  return (
    <nav class={folds || hidden <= 1 ? 'breadcrumb one-line' : 'breadcrumb'} aria-label="Breadcrumb">
      <ol>{folds ? items.toSpliced(SHOWN_FIRST, hidden, fold) : items}</ol>
    </nav>
  );
}
