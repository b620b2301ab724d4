import { X } from 'lucide-preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { parseArguments } from '../../../chat/models/model';
import type { Call } from '../../../chat/run/reply';
import type { PlaceOf } from '../../../investigation/place';
import { go } from '../../navigation/navigation';
import { IconButton } from '../../widgets/buttons';

/** A call as it was made and answered, with the figure that led here picked out. */
export function CallSource({ call, mark, place }: { call: Call; mark?: string; place: PlaceOf<'chat'> }) {
  const text = useRef<HTMLPreElement>(null);
  const { reason, ...args } = parseArguments(call.arguments) ?? { malformed: call.arguments };
  // What is marked is a figure or an address, and a link could name anything.
  const pattern =
    mark && /^-?[\w., ]+$/.test(mark) && new RegExp(`(?<![\\w.])(${mark.replaceAll('.', '\\.')})(?!\\w)`);
  const answer = call.result?.text ?? 'It has no result.';
  useLayoutEffect(() => {
    const first = text.current!.querySelector('mark');
    if (first) text.current!.scrollTop = first.offsetTop - text.current!.clientHeight / 2;
  }, [call.id, mark]);
  return (
    <section class="panel call-source" aria-label="Tool call">
      <header class="row">
        {call.result?.ref && <span class="result-ref">{call.result.ref}</span>}
        <h2 class="mono">{call.name}</h2>
        <span class="truncate spacer muted">{typeof reason === 'string' && reason}</span>
        <IconButton
          icon={X}
          label="Close the call"
          onClick={() => go({ ...place, call: undefined, mark: undefined }, { replace: true })}
        />
      </header>
      {Object.keys(args).length > 0 && (
        <dl class="facts">
          {Object.entries(args).map(([name, value]) => (
            <>
              <dt>{name}</dt>
              <dd class="mono">{typeof value === 'string' ? value : JSON.stringify(value)}</dd>
            </>
          ))}
        </dl>
      )}
      <pre ref={text} tabIndex={0}>
        {pattern ? answer.split(pattern).map((piece, at) => (at % 2 ? <mark>{piece}</mark> : piece)) : answer}
      </pre>
    </section>
  );
}
