import type { ObjectSectionProps } from '../panes/object-pane';
import { Bytes } from '../widgets/amounts';
import { useAnswer } from '../widgets/use-answer';
import { BitmapPicture } from './bitmap-picture';
import { Labels, VerdictLine } from './chain-verdicts';
import { useVerdicts } from './use-verdicts';

const LONGEST_SIDE = 640;

/** What is known of the object alone: its verdict, its native memory and its picture. */
export function VerdictSection({ obj }: ObjectSectionProps) {
  const { value } = useAnswer('objectVerdict', { object: obj.address, verdicts: useVerdicts() });
  if (!value) return null;
  const { labels, nativeBytes = 0, retainedNativeBytes, bitmap } = value;
  return (
    <div class="verdict-section" role="group" aria-label="Verdict">
      <VerdictLine obj={obj} judgement={value} />
      <Labels labels={labels} />
      {retainedNativeBytes !== undefined && (
        <div title="Outside the Java heap, and not counted in the sizes above">
          Native memory: <Bytes value={retainedNativeBytes} /> retained, <Bytes value={nativeBytes} /> its own
        </div>
      )}
      {bitmap && (
        <figure>
          <BitmapPicture address={obj.address} longestSide={LONGEST_SIDE} />
          <figcaption class="muted">
            {bitmap.width} × {bitmap.height} pixels
          </figcaption>
        </figure>
      )}
    </div>
  );
}
