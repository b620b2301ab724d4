import { ChartColumn } from 'lucide-preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { callsOf, type Reply } from '../../../chat/run/reply';
import type { PlaceOf } from '../../../investigation/place';
import { Empty } from '../../widgets/states';
import { AtAGlance } from './at-a-glance';
import { CallSource } from './call-source';
import { StoredSurface } from './surface';
import './visuals.css';

interface VisualsProps {
  reply: Reply | undefined;
  place: PlaceOf<'chat'>;
  isRunning: boolean;
}

/** The selected reply's surfaces, the newest on top, under the call that a proof leads to. */
export function Visuals({ reply, place, isRunning }: VisualsProps) {
  const scroller = useRef<HTMLElement>(null);
  const call = reply && callsOf([reply]).find(({ id }) => id === place.call);
  const surfaces = [...(reply?.surfaces ?? [])].reverse();
  const isOfCall = ([id]: [string, unknown]) => Number(id === call?.result?.ref);
  useLayoutEffect(() => scroller.current!.scrollTo(0, 0), [reply?.id, call?.id, place.mark]);
  return (
    <section ref={scroller} class="visuals" aria-label="Visual analysis" tabIndex={0}>
      {call && <CallSource call={call} mark={place.mark} place={place} />}
      {reply &&
        surfaces
          .sort((a, b) => isOfCall(b) - isOfCall(a))
          .map(([id, operations]) => (
            <StoredSurface key={`${reply.id}/${id}`} operations={operations} reply={reply} />
          ))}
      {!reply && <AtAGlance />}
      {reply && !call && surfaces.length === 0 && (
        <Empty icon={ChartColumn}>
          {isRunning
            ? 'Results are drawn here as they arrive.'
            : 'This reply drew nothing. Select another to see its visuals.'}
        </Empty>
      )}
    </section>
  );
}
