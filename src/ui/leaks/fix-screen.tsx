import { Scissors } from 'lucide-preact';
import { useState } from 'preact/hooks';
import { formatBytes, formatCount, plural, withoutHiddenSuffix } from '../../heap/wording';
import { normalAddress } from '../../investigation/place';
import type { FixPlan } from '../../leaks/fixing/plan-fix';
import { go } from '../navigation/navigation';
import type { ScreenProps } from '../screens';
import { Bytes } from '../widgets/amounts';
import { Answered } from '../widgets/answered';
import { Button } from '../widgets/buttons';
import { SearchInput } from '../widgets/inputs';
import { ObjectLink } from '../widgets/links';
import { Screen } from '../widgets/screen';
import { Badge, Empty, Notice } from '../widgets/states';
import { useAnswer } from '../widgets/use-answer';
import { useDump } from '../widgets/use-dump';
import { useVerdicts } from './use-verdicts';
import { editVerdict } from './verdict-dialog';
import './leaks.css';

const PAGE = 100;

export default function FixScreen({ place: { target } }: ScreenProps<'fix'>) {
  return (
    <Screen title="Fix planner" toolbar={<TargetForm key={target} target={target} />}>
      {target ? (
        <Planning key={target} target={target} />
      ) : (
        <Empty icon={Scissors} title="The fewest fields to clear">
          Give an object's address, or a class to free every instance of. The plan covers every way in which
          it is held.
        </Empty>
      )}
    </Screen>
  );
}

function TargetForm({ target = '' }: { target?: string }) {
  const [typed, setTyped] = useState(target);
  return (
    <form
      class="row"
      onSubmit={(event) => (event.preventDefault(), go({ kind: 'fix', target: typed.trim() || undefined }))}
    >
      <SearchInput label="Class or address" value={typed} onChange={setTyped} />
      <Button type="submit">Plan</Button>
    </form>
  );
}

function Planning({ target }: { target: string }) {
  const object = normalAddress(target);
  const answer = useAnswer('planFix', {
    ...(object ? { object } : { className: target }),
    verdicts: useVerdicts(),
  });
  return (
    <Answered answer={answer} label="Planning…">
      {(plan) =>
        plan.cuts.length > 0 ? (
          <Plan plan={plan} />
        ) : (
          <Notice kind={plan.possible ? 'info' : 'warning'}>{plan.summary}</Notice>
        )
      }
    </Answered>
  );
}

function Plan({ plan: { summary, freedBytes, cuts } }: { plan: FixPlan }) {
  const dump = useDump();
  const [shown, setShown] = useState(PAGE);
  return (
    <div class="leaks">
      <h2 class="fix-headline">
        Clear {plural(cuts.length, 'field')} to free {formatBytes(freedBytes)}
      </h2>
      <p class="muted">{summary}</p>
      <table class="simple-table fix-cuts">
        <thead>
          <tr>
            <th>Clear</th>
            <th>In</th>
            <th>Which holds</th>
            <th class="numeric">Retained</th>
            <th>
              <span class="visually-hidden">Actions</span>
            </th>
          </tr>
        </thead>
        <tbody>
          {cuts.slice(0, shown).map(({ reference, from, to, declaredBy, platform }) => (
            <tr>
              <td title={declaredBy}>
                <span class="mono">{withoutHiddenSuffix(reference)}</span>{' '}
                {platform && <Badge>internal</Badge>}
              </td>
              <td>
                <ObjectLink obj={from} brief />
              </td>
              <td>
                <ObjectLink obj={to} brief />
              </td>
              <td class="numeric">
                <Bytes value={to.retainedBytes} />
              </td>
              <td class="numeric">
                <Button
                  kind="quiet"
                  title="Record that what it holds is EXPECTED, and plan again"
                  onClick={() => editVerdict(to, dump, 'EXPECTED')}
                >
                  Must stay…
                </Button>
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      {cuts.length > shown && (
        <div>
          <Button onClick={() => setShown(shown + PAGE)}>
            Show more of the other {formatCount(cuts.length - shown)}
          </Button>
        </div>
      )}
    </div>
  );
}
