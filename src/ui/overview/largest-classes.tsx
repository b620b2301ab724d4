import { Answered } from '../widgets/answered';
import { ClassLink, PlaceLink } from '../widgets/links';
import { Section } from '../widgets/screen';
import { TallyTable } from '../widgets/tally-table';
import { useAnswer } from '../widgets/use-answer';
import type { OverviewSectionProps } from './overview-screen';

export function LargestClasses({ overview }: OverviewSectionProps) {
  const answer = useAnswer('histogram', { limit: 8, sortBy: 'shallow' });
  return (
    <Section
      title="What it is made of"
      aside={<PlaceLink place={{ kind: 'histogram' }}>All classes</PlaceLink>}
    >
      <Answered answer={answer}>
        {({ rows }) => (
          <TallyTable
            heading="Class"
            whole={overview.reachable.bytes}
            rows={rows.map(({ className, objects, shallowBytes }) => ({
              name: <ClassLink name={className} />,
              objects,
              bytes: shallowBytes,
            }))}
          />
        )}
      </Answered>
    </Section>
  );
}
