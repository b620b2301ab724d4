import type { OutOfMemory } from '../../analyses/out-of-memory';
import type { Place } from '../../investigation/place';
import { PlaceLink } from '../widgets/links';
import { Notice } from '../widgets/states';
import { useAnswer } from '../widgets/use-answer';
import { useDump } from '../widgets/use-dump';
import { Said } from './said';

/** Every program has a few small buffers. */
const NOTABLE_BYTES = 1e6;

const BUFFERS: Place = { kind: 'inspections', name: 'direct_buffers' };
const WHERE_TO_LOOK: Partial<Record<OutOfMemory['kind'], [label: string, Place]>> = {
  'direct memory': ['Direct buffers', BUFFERS],
  Metaspace: ['Class loaders', { kind: 'inspections', name: 'class_loaders' }],
  threads: ['Threads', { kind: 'threads' }],
};

/** Nothing, unless one was thrown. */
export function OutOfMemoryNotice() {
  const thrown = useAnswer('outOfMemory', {}).value;
  if (!thrown) return null;
  const address = thrown.thread?.object.address;
  const [label, place] = WHERE_TO_LOOK[thrown.kind] ?? [
    'Its stack',
    address && ({ kind: 'threads', address } as const),
  ];
  return (
    <Notice kind="warning" actions={place && <PlaceLink place={place}>{label}</PlaceLink>}>
      <p>
        <Said sentence={thrown.sentence} />
      </p>
    </Notice>
  );
}

/** Nothing, unless there is much. It reads the file, and is not worth asking for that. */
export function OffHeapNotice({ when = () => true }: { when?(bytes: number): boolean }) {
  const offHeap = useAnswer('offHeap', useDump().fileAccess.value === 'attached' ? {} : undefined).value;
  if (!offHeap || offHeap.bytes < NOTABLE_BYTES || !when(offHeap.bytes)) return null;
  return <Notice actions={<PlaceLink place={BUFFERS}>Who holds it</PlaceLink>}>{offHeap.summary}</Notice>;
}
