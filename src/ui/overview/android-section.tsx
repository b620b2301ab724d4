import { formatBytes, plural } from '../../heap/wording';
import { Bytes } from '../widgets/amounts';
import { PlaceLink } from '../widgets/links';
import { Section } from '../widgets/screen';
import { useAnswer } from '../widgets/use-answer';
import { useDump } from '../widgets/use-dump';
import type { OverviewSectionProps } from './overview-screen';

export function AndroidSection({ overview }: OverviewSectionProps) {
  // The overview never asks for the file by itself.
  const args =
    useDump().fileAccess.value === 'attached' && overview.runtime.kind === 'android' ? {} : undefined;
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
    Device: joined(system.manufacturer !== 'unknown' && system.manufacturer, system.model),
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
