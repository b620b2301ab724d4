import type { Heap } from '../../heap/heap';
import { simpleName } from '../../heap/obj';
import { isPlatform } from '../../heap/platform-classes';
import { ANDROID_LIBRARY_INSPECTORS } from './android-libraries';
import type { Inspector } from './inspector';
import { inspectorsOf } from './run';
import { SERVER_INSPECTORS } from './servers';

/** Of an app's own classes. Libraries that come obfuscated make up less than this. */
const LEAST_OBFUSCATED_SHARE = 0.25;
const OBFUSCATED_NAME = /(^|[.$])([a-z][a-z0-9]{0,2}|[A-Z][a-z0-9]?)$/;

/** Which of the inspectors that find leaks could not run, in prose. */
export function inspectorsNotRun(heap: Heap): string | undefined {
  const names = (inspectors: Inspector[]) =>
    [...new Set(inspectors.map(({ className }) => className.replace(/\.ee\d*\./, '.')))].join(', ');
  const finders = inspectorsOf(heap).filter(({ finds }) => finds);
  const blind = finders.filter((inspector) => lacksFields(heap, inspector));
  const renamable = heap.index.summary.android ? ANDROID_LIBRARY_INSPECTORS : SERVER_INSPECTORS;
  const absent = renamable.filter(
    ({ className, finds }) => finds && heap.classes.named(className).length === 0,
  );
  const obfuscated = !heap.mapping && looksObfuscated(heap);
  const sentences = [
    blind.length > 0 &&
      `These inspectors could not run, because the fields that they read are renamed or absent: ${names(blind)}.`,
    obfuscated && absent.length > 0 && `These could not run if their classes were renamed: ${names(absent)}.`,
  ].filter(Boolean);
  if (sentences.length === 0) return undefined;
  const advice =
    obfuscated && "The dump looks obfuscated, so leaks may be missing: apply the build's mapping.txt.";
  return [advice, ...sentences].filter(Boolean).join(' ');
}

function lacksFields({ classes }: Heap, { className, cases = [] }: Inspector): boolean {
  return classes.named(className).some(({ id }) => {
    const exists = (paths: string) =>
      paths === 'this' || paths.split('|').some((path) => classes.field(id, path.split('.')[0]));
    return !cases.some(({ verdict, when }) => verdict === 'STUCK' && Object.keys(when).every(exists));
  });
}

function looksObfuscated({ classes }: Heap): boolean {
  const own = classes.all.filter(
    ({ name, elementType }) => !elementType && !isPlatform(name) && !name.startsWith('com.android.'),
  );
  const short = own.filter(({ name }) => OBFUSCATED_NAME.test(simpleName(name)));
  // People do name classes `A` and `B`, and nobody `a`.
  return (
    short.some(({ name }) => /^[a-z]/.test(simpleName(name))) &&
    short.length >= LEAST_OBFUSCATED_SHARE * own.length
  );
}
