import { Check, CircleSlash, Ellipsis, X } from 'lucide-preact';
import { parseArguments } from '../../../chat/models/model';
import type { Call } from '../../../chat/run/reply';
import { PlaceLink } from '../../widgets/links';
import { placeOfCall, useThread } from '../thread';

export function CallRow({
  call: { id, name, arguments: text, result },
  isRunning,
}: {
  call: Call;
  isRunning: boolean;
}) {
  const { reason, as, names } = parseArguments(text) ?? {};
  const [Icon, state] = result
    ? result.failed
      ? [X, 'refused']
      : [Check, 'answered']
    : isRunning
      ? [Ellipsis, 'running']
      : [CircleSlash, 'stopped'];
  const about = result?.failed ? result.text : (reason ?? as ?? names ?? '');
  return (
    <PlaceLink class={`call-row ${state}`} place={placeOfCall(useThread(), id)}>
      <Icon />
      <span class="visually-hidden">{state}: </span>
      <span class="mono">{name.slice(0, 40)}</span>
      <span class="truncate spacer muted">{typeof about === 'string' ? about : JSON.stringify(about)}</span>
      {result?.ref && <span class="result-ref">{result.ref}</span>}
    </PlaceLink>
  );
}
