import type { ComponentType } from 'preact';
import type { Overview } from '../../analyses/overview';
import { ReportButton } from '../report/report-button';
import type { ScreenProps } from '../screens';
import { Answered } from '../widgets/answered';
import { formatTime } from '../widgets/format';
import { Screen } from '../widgets/screen';
import { useAnswer } from '../widgets/use-answer';
import { AndroidSection } from './android-section';
import { DumpFacts, Figures, Reachability } from './facts';
import { Headline } from './headline';
import { LargestClasses } from './largest-classes';
import { ReadingOptions } from './reading-options';
import './overview.css';

export interface OverviewSectionProps {
  overview: Overview;
}

/** Across the page, first. These are asked as soon as a dump opens, beside an agent's first calls: keep them cheap. */
const LEADING: ComponentType<OverviewSectionProps>[] = [Headline, Figures];
/** In as many columns as fit, beneath. */
const DETAILS: ComponentType<OverviewSectionProps>[] = [
  AndroidSection,
  LargestClasses,
  Reachability,
  DumpFacts,
];

export default function OverviewScreen({ dump }: ScreenProps<'overview'>) {
  const answer = useAnswer('overview', {});
  const about = answer.value;
  return (
    <Screen
      title="Overview"
      subtitle={about && `${about.runtime.description} · ${formatTime(about.takenAt)}`}
      toolbar={
        <>
          <ReadingOptions dump={dump} />
          <ReportButton dump={dump} />
        </>
      }
    >
      <Answered answer={answer}>
        {(overview) => (
          <>
            {LEADING.map((Part) => (
              <Part overview={overview} />
            ))}
            <div class="overview-details">
              {DETAILS.map((Part) => (
                <Part overview={overview} />
              ))}
            </div>
          </>
        )}
      </Answered>
    </Screen>
  );
}
