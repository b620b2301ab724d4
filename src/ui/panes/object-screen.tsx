import { useEffect } from 'preact/hooks';
import { formatBytes, nameOf } from '../../heap/wording';
import { DominatorMap } from '../maps/dominator-map';
import { activeTab } from '../navigation/navigation';
import type { ScreenProps } from '../screens';
import { Answered } from '../widgets/answered';
import { PlaceLink } from '../widgets/links';
import { Screen } from '../widgets/screen';
import { Empty } from '../widgets/states';
import { useAnswer } from '../widgets/use-answer';

/** The middle pane for one object: what it retains. The side panes say what holds it and what it is. */
export default function ObjectScreen({ dump, place: { address } }: ScreenProps<'object'>) {
  const answer = useAnswer('objects', { addresses: [address] });
  const obj = answer.value?.[0];
  // A map of a leaf would be one block, so it is drawn among what its dominator retains.
  const isLeaf = obj && obj.retainedBytes === obj.shallowBytes;
  const leaf = useAnswer('describeObject', isLeaf ? { object: obj.address } : undefined);
  const around = leaf.value?.dominator;
  useEffect(() => {
    if (obj?.address === address) activeTab.peek()?.amend({ title: `${nameOf(obj)} ${address}` });
  }, [obj, address]);
  return (
    <Screen
      title={obj ? nameOf(obj) : 'Object'}
      subtitle={
        obj &&
        (around
          ? `retains only itself; this is its dominator, ${nameOf(around)}`
          : `retains ${formatBytes(obj.retainedBytes)}`)
      }
      fill
    >
      <Answered answer={answer} empty={([found]) => !found && <Missing address={address} />}>
        {() =>
          !(leaf.loading && !leaf.value) && <DominatorMap dump={dump} object={(around ?? obj)?.address} />
        }
      </Answered>
    </Screen>
  );
}

function Missing({ address }: { address: string }) {
  return (
    <Empty title={`No object is at ${address}`}>
      Addresses differ from one dump to the next, even of the same process. Look for it in the{' '}
      <PlaceLink place={{ kind: 'objects' }}>object list</PlaceLink>.
    </Empty>
  );
}
