import { formatBytes, plural } from '../../heap/wording';
import type { Leak } from '../../leaks/model';
import { go } from '../navigation/navigation';
import { Button } from '../widgets/buttons';
import { CodeName } from '../widgets/code-name';
import { ObjectLink, PlaceLink } from '../widgets/links';
import { Notice } from '../widgets/states';
import { useAnswer } from '../widgets/use-answer';
import { useDump } from '../widgets/use-dump';
import { useVerdicts } from './use-verdicts';

/** The leaks that no collection will free. It never asks for the file, and finds none without it. */
export function useHeldLeaks() {
  const verdicts = useVerdicts();
  const hasFile = useDump().fileAccess.value === 'attached';
  const { value, loading } = useAnswer('leaks', hasFile ? { verdicts } : undefined);
  const leaks = value?.leaks.filter(({ isOnTheWayOut }) => !isOnTheWayOut) ?? [];
  return { leaks, isPending: loading && !value, hasFile };
}

export const bytesOfLeaks = (leaks: Leak[]) => leaks.reduce((sum, leak) => sum + leak.retainedBytes, 0);

/** The first leak, as the overview's first sentence. */
export function LeakLead({ leaks }: { leaks: Leak[] }) {
  const [{ objects, objectCount, name, retainedBytes, why }] = leaks;
  return (
    <>
      <p class="headline-main">
        <ObjectLink obj={objects[0]} brief />{' '}
        {objectCount > 1
          ? `and ${plural(objectCount - 1, 'more object')} have leaked, and hold`
          : 'has leaked, and holds'}{' '}
        <strong>{formatBytes(retainedBytes)}</strong>.
      </p>
      <p class="muted">
        {why.replace(/\.?$/, '.')} Held by{' '}
        <code>
          <CodeName text={name} />
        </code>
        .{' '}
        <PlaceLink place={{ kind: 'leaks' }}>
          {leaks.length > 1 ? `See the ${plural(leaks.length, 'leak')}` : 'See the leak'}
        </PlaceLink>
      </p>
    </>
  );
}

export function LeakNotice({ leaks }: { leaks: Leak[] }) {
  if (leaks.length === 0) return null;
  const [{ objects, name }] = leaks;
  return (
    <Notice kind="warning" actions={<Button onClick={() => go({ kind: 'leaks' })}>See the leaks</Button>}>
      <strong>
        {plural(leaks.length, 'leak')}, {formatBytes(bytesOfLeaks(leaks))}.
      </strong>{' '}
      <ObjectLink obj={objects[0]} brief /> should be gone, and is held by{' '}
      <span class="mono">
        <CodeName text={name} />
      </span>
      .
    </Notice>
  );
}
