import { useContext } from 'preact/hooks';
import { normalAddress, type Place } from '../../investigation/place';
import { useWork } from '../widgets/use-answer';
import { DumpContext } from '../widgets/use-dump';
import { mentionsIn } from './mentions';

export interface Target {
  place: Place;
  /** The qualified class. */
  className: string;
}

/** Keeps one long note from asking without end. */
const MOST_LOOKED_UP = 2000;

/** Where each class name and address in a text leads. What the surrounding dump does not hold stays text. */
export function useMentions(text: string): ReadonlyMap<string, Target> | undefined {
  const dump = useContext(DumpContext);
  const mentions = mentionsIn(text);
  const distinct = (kind: string) =>
    [...new Set(mentions.filter((found) => found.kind === kind).map((found) => found.text))].slice(
      0,
      MOST_LOOKED_UP,
    );
  const names = distinct('class');
  const addresses = distinct('address');

  return useWork(
    dump &&
      (async (task) => {
        const [classes, objects] = await Promise.all([
          dump.ask('classesNamed', { names }, task),
          dump.ask('objects', { addresses: addresses.map((address) => normalAddress(address)!) }, task),
        ]);
        const targets = new Map<string, Target>();
        classes.forEach((found, at) => {
          if (found.length === 0) return;
          const [{ className }] = found;
          const isOne = found.every((other) => other.className === className);
          targets.set(names[at], {
            className,
            place: { kind: 'objects', ...(isOne ? { className } : { search: names[at] }) },
          });
        });
        objects.forEach((obj, at) => {
          if (obj)
            targets.set(addresses[at], {
              className: obj.className,
              place: { kind: 'object', address: obj.address },
            });
        });
        return targets;
      }),
    [dump, dump?.revision.value, names.join(), addresses.join()],
  ).value;
}
