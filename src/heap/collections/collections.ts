import type { ClassId, ClassRecord, ObjectId } from '../../index/model';
import { stepsOf, type ObjectReader } from '../object-reader';
import { Collection } from './collection';
import { JDK_TYPES } from './jdk-types';
import type { CollectionKind, Layout, Path } from './layout';
import { ANDROID_TYPES, GUAVA_TYPES } from './library-types';

const TYPES_BY_CLASS = new Map(
  [...JDK_TYPES, ...ANDROID_TYPES, ...GUAVA_TYPES].flatMap((type) =>
    type.classes.map((name) => [name, type] as const),
  ),
);

/** No program wraps this deep, but a damaged dump can wrap a collection in itself. */
const MOST_WRAPPERS = 16;

/** How one of the dump's classes stores its contents. */
export interface Storage {
  kind: CollectionKind | undefined;
  layout: Layout;
  /** The ancestor that the table names. Paths start from its fields, past any of the same name in a subclass. */
  owner: ClassRecord;
}

/** Recognises collections, by the tables of types. */
export class Collections {
  readonly storageOfClass: (classId: ClassId) => Storage | undefined;

  constructor(private readonly reader: ObjectReader) {
    this.storageOfClass = reader.classes.inherited((owner) => {
      const type = TYPES_BY_CLASS.get(owner.name);
      const has = (path: Path) => reader.classes.field(owner.id, stepsOf(path)[0]) !== undefined;
      const layout = type?.layouts.find((candidate) => neededPaths(candidate).every(has));
      return layout && { kind: type!.kind, layout, owner };
    });
  }

  storageOf(object: ObjectId): Storage | undefined {
    return this.storageOfClass(this.reader.classes.of(object).id);
  }

  /** Looks through wrappers. Undefined for anything but a known collection. Needs no file. */
  open(object: ObjectId): Collection | undefined {
    let kind: CollectionKind | undefined;
    let view: 'key' | 'value' | undefined;
    let inner: ObjectId | undefined = object;
    for (let wrappers = 0; inner !== undefined && wrappers < MOST_WRAPPERS; wrappers++) {
      const storage = this.storageOf(inner);
      if (!storage) return undefined;
      const { owner } = storage;
      const single = storage.layout.form === 'array' ? storage.layout.single : undefined;
      const layout: Layout =
        single && this.reader.follow(inner, single.values[0]) !== undefined ? single : storage.layout;
      kind ??= storage.kind;
      if (layout.form !== 'wrapper')
        return new Collection(this.reader, inner, kind ?? 'list', layout, owner.name, view);
      view ??= layout.view;
      inner = this.reader.follow(inner, `${owner.name}#${layout.inner}`);
    }
    return undefined;
  }
}

function neededPaths(layout: Layout): Path[] {
  switch (layout.form) {
    case 'wrapper':
      return [layout.inner];
    case 'fields':
      return layout.values;
    case 'bits':
      return [layout.bits, layout.array];
    case 'array':
      return [layout.array, layout.head, layout.tail, layout.size].flatMap((path) => path ?? []);
    default:
      return [layout.start, layout.size].flatMap((path) => path ?? []);
  }
}
