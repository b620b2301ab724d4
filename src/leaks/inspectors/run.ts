import type { Field } from '../../heap/classes';
import type { Heap } from '../../heap/heap';
import { perDump } from '../../heap/memo';
import { simpleName } from '../../heap/obj';
import { isString } from '../../heap/strings';
import { quoted } from '../../heap/wording';
import type { ClassId, ObjectId } from '../../index/model';
import { ANDROID_INSPECTORS } from './android';
import { ANDROID_LIBRARY_INSPECTORS } from './android-libraries';
import type { Case, Clause, Inspector, Reading } from './inspector';
import { JDK_INSPECTORS } from './jdk';
import { SERVER_INSPECTORS } from './servers';

/** Android's threads, sockets and loaders have the JDK's names but not its fields. */
export const inspectorsOf = perDump((heap: Heap): Inspector[] =>
  heap.index.summary.android ? [...ANDROID_INSPECTORS, ...ANDROID_LIBRARY_INSPECTORS] : JVM_INSPECTORS,
);

/** Android's classes turn up on a JVM too, under Robolectric or Compose for desktops. */
const JVM_INSPECTORS = [
  ...SERVER_INSPECTORS,
  ...JDK_INSPECTORS,
  ...[...ANDROID_INSPECTORS, ...ANDROID_LIBRARY_INSPECTORS].filter(
    ({ className }) => !className.startsWith('java.'),
  ),
];

const inspectorsByClass = perDump((): Inspector[][] => []);

export const inspectorsFor = (heap: Heap, classId: ClassId): Inspector[] =>
  (inspectorsByClass(heap)[classId] ??= inspectorsOf(heap).filter(({ className }) =>
    heap.classes.extends(classId, className),
  ));

/** One inspector, looking at one object. */
export class Inspection {
  constructor(
    private readonly heap: Heap,
    readonly inspector: Inspector,
    private readonly object: ObjectId,
  ) {}

  static of(heap: Heap, object: ObjectId): Inspection[] {
    return inspectorsFor(heap, heap.classes.of(object).id).map((each) => new Inspection(heap, each, object));
  }

  get outcome(): Case | undefined {
    return this.inspector.cases?.find(({ when }) => this.#passes(when));
  }

  get findsCandidate(): boolean {
    const { finds } = this.inspector;
    return (
      finds !== undefined && this.outcome?.verdict === 'STUCK' && (finds === true || this.#passes(finds))
    );
  }

  reasonFor({ when, because }: Case): string {
    const says = ([path, test]: [string, Clause[string]]) => `${this.#nameOf(path)} ${test.says}`;
    return because ?? Object.entries(when).map(says).join(' and ');
  }

  get labels(): string[] {
    const { heap, inspector, outcome } = this;
    return [
      ...(outcome?.verdict === 'UNKNOWN' ? [this.reasonFor(outcome)] : []),
      ...(inspector.shows ?? []).flatMap((path) => {
        const value = this.#shown(path);
        return value === undefined ? [] : `${this.#nameOf(path)} = ${value}`;
      }),
      ...(inspector.labels?.(heap, this.object) ?? []),
    ];
  }

  #passes(clause: Clause): boolean {
    return Object.entries(clause).every(([path, test]) => {
      const reading = this.#read(path);
      return reading !== undefined && test.passes(reading, this.heap);
    });
  }

  #read(paths: string): Reading | undefined {
    if (paths === 'this') return { object: this.object };
    const { index, reader, file } = this.heap;
    const { holder, field } = this.#locate(paths) ?? {};
    if (holder === undefined || !field) return undefined;
    const object = field.slot === undefined ? undefined : index.targetOf(holder, field.slot);
    if (object !== undefined) return { object };
    // Only the file tells a null from a reference to something that the dump leaves out.
    const value = file && reader.valueOf(holder, field);
    if (value === undefined) return undefined;
    if (field.type !== 'object') return { number: Number(value) };
    return value === 0n ? {} : undefined;
  }

  #shown(paths: string): string | undefined {
    const { heap } = this;
    const { holder, field } = this.#locate(paths) ?? {};
    if (holder === undefined || !field) return undefined;
    if (field.slot === undefined) return heap.file && String(heap.values.field(holder, field));
    const target = heap.index.targetOf(holder, field.slot);
    return target === undefined ? undefined : describe(heap, target);
  }

  #locate(paths: string): { holder: ObjectId; field: Field; path: string } | undefined {
    const { reader } = this.heap;
    for (const path of paths.split('|')) {
      const names = path.split('.');
      names[0] = `${this.inspector.className}#${names[0]}`;
      const last = names.pop()!;
      const holder = names.reduce<ObjectId | undefined>(
        (at, name) => reader.reference(at, name),
        this.object,
      );
      const field = holder === undefined ? undefined : reader.fieldOf(holder, last);
      if (field) return { holder: holder!, field, path };
    }
    return undefined;
  }

  #nameOf(paths: string): string {
    const owner = simpleName(this.inspector.className);
    return paths === 'this' ? owner : `${owner}#${this.#locate(paths)?.path}`;
  }
}

function describe(heap: Heap, object: ObjectId): string {
  const label = heap.values.labelOf(object);
  if (label === undefined) return `${simpleName(heap.classes.of(object).name)} ${heap.addressOf(object)}`;
  return isString(heap.reader, object) || /[^\w[\]]/.test(label) ? quoted(label) : label;
}
