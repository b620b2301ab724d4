import type { Heap } from './heap';
import { MASKED } from './obj';

export interface Runtime {
  kind: 'jvm' | 'android';
  /** `OpenJDK Runtime Environment 17.0.9`, `Android 14 (API 34)`. Without heap values, a range told from the classes. */
  description: string;
  version?: string;
}

/** Newest first: a field that the release added to a class that every dump has. */
const LANDMARKS = [
  ['java.lang.Thread', 'holder', 'Java 19 or later'],
  ['java.lang.String', 'hashIsZero', 'Java 13 to 18'],
  ['java.lang.String', 'coder', 'Java 9 to 12'],
  ['java.lang.Thread', 'threadLocalRandomSeed', 'Java 8'],
  ['java.lang.ClassLoader', 'parallelLockMap', 'Java 7'],
  ['java.lang.String', 'offset', 'Java 6 or earlier'],
];

export function runtimeOf(heap: Heap): Runtime {
  const { reader, classes, values } = heap;
  const text = (className: string, ...fields: string[]) => {
    // Resolving an address reads columns, for nothing if the text cannot be read.
    const labels = heap.file
      ? fields.map((field) => values.labelOf(reader.staticReference(className, field)))
      : [];
    return labels.find((label) => label && label !== MASKED);
  };

  if (heap.index.summary.android) {
    const version = text('android.os.Build$VERSION', 'RELEASE');
    const field = classes
      .named('android.os.Build$VERSION')[0]
      ?.statics.find(({ name }) => name === 'SDK_INT');
    const level = field?.type === 'int' && values.staticField(field);
    const description = ['Android', version, typeof level === 'number' && `(API ${level})`]
      .filter(Boolean)
      .join(' ');
    return { kind: 'android', description, ...(version && { version }) };
  }

  const property = (name: string) =>
    text('java.lang.VersionProps', name.toUpperCase(), name) ?? text('sun.misc.Version', name);
  const version = property('java_version');
  if (version)
    return { kind: 'jvm', description: `${property('java_runtime_name') ?? 'Java'} ${version}`, version };
  const landmark = LANDMARKS.find(([className, field]) =>
    classes.named(className).some(({ id }) => classes.field(id, field)),
  );
  return { kind: 'jvm', description: landmark?.[2] ?? 'Java' };
}
