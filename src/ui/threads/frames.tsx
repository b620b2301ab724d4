import { isPlatform } from '../../heap/platform-classes';
import type { Frame } from '../../analyses/list-threads';
import { formatCount } from '../../heap/wording';
import { Bytes } from '../widgets/amounts';
import { CodeName } from '../widgets/code-name';
import { ObjectLink } from '../widgets/links';
import './threads.css';

const LEAST_NOTABLE_BYTES = 10_000;

/** A stack, top first, with what each frame's locals retain. The platform's frames recede. */
export function Frames({ frames }: { frames: Frame[] }) {
  const largest = frames
    .flatMap(({ locals }) => locals)
    .reduce((most, { retainedBytes }) => Math.max(most, retainedBytes), 0);
  const notable = Math.max(LEAST_NOTABLE_BYTES, largest / 10);
  return (
    <ol class="frames plain-list">
      {frames.map(({ text, locals, repeats }) => (
        <li>
          <div class={isPlatform(text) ? 'mono muted' : 'mono'}>
            <CodeName text={text} /> {repeats && `×${formatCount(repeats)}`}
          </div>
          {locals.map((local) => (
            <div class={local.retainedBytes >= notable ? 'frame-local notable' : 'frame-local'}>
              <span class="truncate">
                <ObjectLink obj={local} />
              </span>
              <Bytes value={local.retainedBytes} />
            </div>
          ))}
        </li>
      ))}
    </ol>
  );
}
