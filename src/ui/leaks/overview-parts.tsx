import { go } from '../navigation/navigation';
import type { OverviewSectionProps } from '../overview/overview-screen';
import { Bytes } from '../widgets/amounts';
import { Button } from '../widgets/buttons';
import { formatBytes, plural } from '../widgets/format';
import { ObjectLink, PlaceLink } from '../widgets/links';
import { Section } from '../widgets/screen';
import { Notice } from '../widgets/states';
import { useAnswer } from '../widgets/use-answer';
import { useDump } from '../widgets/use-dump';
import { useVerdicts } from './use-verdicts';

/** The overview never asks for the file by itself. */
const useHasFile = () => useDump().fileAccess.value === 'attached';

export function LeakNotice() {
  const verdicts = useVerdicts();
  const found = useAnswer('leaks', useHasFile() ? { verdicts } : undefined).value;
  const leaks = found?.leaks.filter(({ isOnTheWayOut }) => !isOnTheWayOut) ?? [];
  if (leaks.length === 0) return null;
  const bytes = leaks.reduce((sum, leak) => sum + leak.retainedBytes, 0);
  const [{ objects, name }] = leaks;
  return (
    <Notice kind="warning" actions={<Button onClick={() => go({ kind: 'leaks' })}>See the leaks</Button>}>
      <strong>
        {plural(leaks.length, 'leak')}, {formatBytes(bytes)}.
      </strong>{' '}
      <ObjectLink obj={objects[0]} brief /> should be gone, and is held by <span class="mono">{name}</span>.
    </Notice>
  );
}

export function AndroidSection({ overview }: OverviewSectionProps) {
  const args = useHasFile() && overview.runtime.kind === 'android' ? {} : undefined;
  const facts = useAnswer('androidFacts', args).value;
  const bitmaps = useAnswer('bitmaps', facts && { limit: 0 }).value;
  if (!facts) return null;
  const { app, system, leakCanary, nativeBytes } = facts;
  const joined = (...parts: unknown[]) => parts.filter(Boolean).join(', ');
  const rows = {
    App: joined(
      app.package ?? app.process,
      app.versionCode !== undefined && `version code ${app.versionCode}`,
    ),
    'Built for': joined(app.targetSdk && `API ${app.targetSdk}`, app.minSdk && `from API ${app.minSdk}`),
    System: joined(
      system.release && `Android ${system.release}`,
      system.api && `API ${system.api}`,
      system.securityPatch && `patched ${system.securityPatch}`,
    ),
    Device: joined(system.manufacturer, system.model),
    Build: system.build,
    LeakCanary: leakCanary,
    Native: nativeBytes > 0 && (
      <>
        <Bytes value={nativeBytes} />, beside the Java heap
      </>
    ),
    Bitmaps: bitmaps && bitmaps.count > 0 && (
      <PlaceLink place={{ kind: 'bitmaps' }}>
        {joined(
          plural(bitmaps.count, 'bitmap'),
          formatBytes(bitmaps.bytes),
          bitmaps.wastedBytes > 0 && `${formatBytes(bitmaps.wastedBytes)} in duplicates`,
        )}
      </PlaceLink>
    ),
  };
  return (
    <Section title="Android">
      <dl class="facts dump-facts">
        {Object.entries(rows).map(([name, value]) =>
          value ? (
            <>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </>
          ) : null,
        )}
      </dl>
    </Section>
  );
}
