import { Fingerprint, SearchX } from 'lucide-preact';
import { formatBytes, formatCount, plural } from '../../heap/wording';
import { SECTIONS, type Leak, type Section as LeakSection } from '../../leaks/model';
import { recordedFor } from '../investigation/recorded';
import { go } from '../navigation/navigation';
import { chooseMapping } from '../opening/side-files';
import type { ScreenProps } from '../screens';
import { Bytes } from '../widgets/amounts';
import { Answered } from '../widgets/answered';
import { Button } from '../widgets/buttons';
import { ObjectLink, PlaceLink } from '../widgets/links';
import { Screen, Section } from '../widgets/screen';
import { Badge, Empty, Notice } from '../widgets/states';
import { copyText } from '../widgets/toast';
import { useAnswer } from '../widgets/use-answer';
import { useDump } from '../widgets/use-dump';
import { CopyTrace, VerdictLine } from './chain-verdicts';
import { useVerdicts } from './use-verdicts';
import './leaks.css';

const HEADINGS: Record<LeakSection, string> = {
  APPLICATION: 'In the application',
  LIBRARY: 'Known leaks in Android',
  SOFT: 'On the way out: held softly',
  WEAK: 'On the way out: held weakly',
  FINALIZER: 'On the way out: waiting to be finalized',
  PHANTOM: 'On the way out: held as phantoms',
  UNREACHABLE: 'On the way out: garbage',
};

export default function LeaksScreen({ dump }: ScreenProps<'leaks'>) {
  const answer = useAnswer('leaks', { verdicts: useVerdicts() });
  return (
    <Screen title="Leaks" subtitle="Objects that should be gone, by what holds them">
      <Answered answer={answer} label="Inspecting…">
        {({ summary, notRun, sections, leaks }) => (
          <div class="leaks">
            {notRun && (
              <Notice
                kind="warning"
                actions={<Button onClick={() => chooseMapping(dump)}>Apply a mapping.txt…</Button>}
              >
                {notRun}
              </Notice>
            )}
            {sections.APPLICATION + sections.LIBRARY > 0 ? (
              <p>{summary}</p>
            ) : (
              <Empty
                icon={SearchX}
                actions={<Button onClick={() => go({ kind: 'suspects' })}>See what is big</Button>}
              >
                {summary}
              </Empty>
            )}
            {SECTIONS.filter((section) => sections[section] > 0).map((section) => (
              <Section title={HEADINGS[section]}>
                <ul class="plain-list stack">
                  {leaks
                    .filter((leak) => leak.section === section)
                    .map((leak) => (
                      <LeakCard key={leak.fingerprint} leak={leak} />
                    ))}
                </ul>
              </Section>
            ))}
            <RecordedVerdicts />
          </div>
        )}
      </Answered>
    </Screen>
  );
}

function LeakCard({ leak }: { leak: Leak }) {
  const dump = useDump();
  const { name, faultyReference, applicationField, objects, objectCount, fingerprint, retainedNativeBytes } =
    leak;
  const [{ address }] = objects;
  return (
    <li class="leak-card">
      <div class="leak-card-head">
        <h3>
          <PlaceLink class="mono" place={{ kind: 'object', address }}>
            {name}
          </PlaceLink>{' '}
          {faultyReference && <Badge kind="success">Leak solved</Badge>}
        </h3>
        <strong>
          <Bytes value={leak.retainedBytes} />
          {retainedNativeBytes && <span class="muted"> + {formatBytes(retainedNativeBytes)} native</span>}
        </strong>
      </div>
      {applicationField && <div class="muted">By way of {applicationField}</div>}
      <p>
        {plural(objectCount, 'object')}. {leak.why.replace(/\.$/, '')}. {leak.cause}
      </p>
      <ul class="plain-list">
        {objects.map((obj) => (
          <li class="leak-object">
            <span class="truncate">
              <ObjectLink obj={obj} />
            </span>
            <Bytes value={obj.retainedBytes} />
          </li>
        ))}
        {objectCount > objects.length && (
          <li class="muted">and {formatCount(objectCount - objects.length)} more</li>
        )}
      </ul>
      <div class="leak-actions">
        <Button onClick={() => go({ kind: 'object', address })}>Investigate</Button>
        {leak.section !== 'UNREACHABLE' && <CopyTrace dump={dump} address={address} />}
        <Button
          kind="quiet"
          icon={Fingerprint}
          title="Copy the fingerprint"
          onClick={() => copyText(fingerprint, 'the fingerprint')}
        >
          {fingerprint.slice(0, 10)}
        </Button>
      </div>
    </li>
  );
}

function RecordedVerdicts() {
  const records = recordedFor(useDump()).verdicts.all.value;
  const objects = useAnswer('objects', { addresses: records.map(({ address }) => address) }).value ?? [];
  if (records.length === 0) return null;
  return (
    <Section title="Recorded verdicts">
      <ul class="plain-list stack">
        {records.map(({ address, verdict, reason, agent }) => {
          const obj = objects.find((each) => each?.address === address);
          return (
            obj && (
              <li key={address}>
                <ObjectLink obj={obj} /> {agent && <span class="muted">by {agent}</span>}
                <VerdictLine obj={obj} judgement={{ verdict, verdictReason: reason, recorded: true }} />
              </li>
            )
          );
        })}
      </ul>
    </Section>
  );
}
