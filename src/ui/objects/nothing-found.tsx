import { formatBytes, plural } from '../../heap/wording';
import type { PlaceOf } from '../../investigation/place';
import { ClassLink, ObjectLink, PlaceLink } from '../widgets/links';
import { useAnswer } from '../widgets/use-answer';

/** Says why a search found no object, and where what was wanted may be. */
export function NothingFound({ place }: { place: PlaceOf<'objects'> }) {
  const { className, search, text, among } = place;
  const filter = className ?? search;
  const args = filter && !text ? { filter, exactMatch: className !== undefined } : undefined;
  const { classes = [], garbage = 0, meant = [] } = useAnswer('classesWithoutInstances', args).value ?? {};
  const inGarbage = garbage > 0 && !among;
  return (
    <>
      No {among ? 'unreachable' : 'reachable'} object matches.{' '}
      {text && 'Only strings have text, and its case counts.'}
      {!text &&
        classes.length + meant.length === 0 &&
        'Try part of a class name, its subclasses, or an address such as 0x12d368b8.'}
      {inGarbage && (
        <>
          The garbage has{' '}
          <PlaceLink place={{ ...place, among: 'garbage' }}>{plural(garbage, 'object')}</PlaceLink>.
        </>
      )}
      {classes.map((obj) => (
        <>
          <br />
          <ObjectLink obj={obj} brief /> has no live instances, and itself retains{' '}
          {formatBytes(obj.retainedBytes)}.
        </>
      ))}
      {meant.map((name) => (
        <>
          <br />
          Did you mean <ClassLink name={name} full />?
        </>
      ))}
    </>
  );
}
