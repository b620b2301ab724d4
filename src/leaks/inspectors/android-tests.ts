import type { Heap } from '../../heap/heap';
import { perDump } from '../../heap/memo';
import { simpleName } from '../../heap/obj';
import type { ObjectId } from '../../index/model';
import { objectThat } from './inspector';

export const ACTIVITY = 'android.app.Activity';
export const APPLICATION = 'android.app.Application';
export const SERVICE = 'android.app.Service';
export const VIEW = 'android.view.View';
export const CONTEXT_WRAPPER = 'android.content.ContextWrapper';
/** No real hierarchy is this deep, but a damaged dump can make one go round. */
const DEEPEST = 1000;

const isComponent = (heap: Heap, object: ObjectId | undefined) =>
  [ACTIVITY, APPLICATION, SERVICE].some((name) => heap.classes.isA(object, name));

/** The Activity, Application or Service that a context is, or wraps. */
function componentOf(heap: Heap, context: ObjectId | undefined): ObjectId | undefined {
  const { reader } = heap;
  for (let depth = 0; context !== undefined && depth < DEEPEST; depth++) {
    if (isComponent(heap, context)) return context;
    const base = reader.reference(context, `${CONTEXT_WRAPPER}#mBase`);
    const ofWindow = reader.follow(context, 'com.android.internal.policy.DecorContext#mPhoneWindow.mContext');
    context = heap.classes.isA(base, ACTIVITY) ? base : (ofWindow ?? base);
  }
  return undefined;
}

/** Undefined for anything but an Activity, and without the file. */
const destroyedFlag = (heap: Heap, object: ObjectId | undefined) =>
  heap.file && heap.reader.number(object, `${ACTIVITY}#mDestroyed`);

const isDeadContext = (heap: Heap, context: ObjectId | undefined) =>
  destroyedFlag(heap, componentOf(heap, context)) === 1;

export const DEAD_CONTEXT = objectThat('leads to a destroyed Activity', isDeadContext);
export const WRAPS_DEAD_ACTIVITY = objectThat(
  'wraps a destroyed Activity',
  (heap, wrapper) => !isComponent(heap, wrapper) && isDeadContext(heap, wrapper),
);
export const DESTROYED_ACTIVITY = objectThat(
  'is a destroyed Activity',
  (...it) => destroyedFlag(...it) === 1,
);
export const LIVE_ACTIVITY = objectThat('is a live Activity', (...it) => destroyedFlag(...it) === 0);
export const THE_APPLICATION = objectThat('is the Application', (heap, context) =>
  heap.classes.isA(context, APPLICATION),
);

export function describeContext(heap: Heap, context: ObjectId): string {
  const component = componentOf(heap, context);
  const name = (object: ObjectId) => simpleName(heap.classes.of(object).name);
  if (component === undefined) return name(context);
  const flag = destroyedFlag(heap, component);
  const state = flag === undefined ? '' : flag ? ', destroyed' : ', not destroyed';
  return `${component === context ? '' : `${name(context)} around `}${name(component)}${state}`;
}

export function wrappedComponent(heap: Heap, wrapper: ObjectId): string[] {
  const component = componentOf(heap, wrapper);
  return component === undefined || component === wrapper
    ? []
    : [`Wraps ${describeContext(heap, component)}`];
}

function viewOf(heap: Heap, view: ObjectId) {
  const field = (of: ObjectId, name: string) => heap.reader.reference(of, `${VIEW}#${name}`);
  let top = view;
  for (let depth = 0; heap.classes.isA(field(top, 'mParent'), VIEW) && depth < DEEPEST; depth++)
    top = field(top, 'mParent')!;
  const hasWindow = field(top, 'mParent') !== undefined;
  const underDecor = simpleName(heap.classes.of(top).name) === 'DecorView';
  const wasAttached = !!heap.file && (heap.reader.number(view, `${VIEW}#mWindowAttachCount`) ?? 0) > 0;
  return {
    isTop: top === view,
    hasDeadContext: isDeadContext(heap, field(view, 'mContext')),
    // A detached view with no window above it may be one that an adapter keeps for reuse.
    windowed: wasAttached && (hasWindow || underDecor),
    attached: [view, top].every((each) => field(each, 'mAttachInfo') !== undefined),
  };
}

const viewThat = (says: string, passes: (view: ReturnType<typeof viewOf>) => boolean) =>
  objectThat(says, (heap, view) => passes(viewOf(heap, view)));

export const OF_DEAD_CONTEXT = viewThat(
  'has a destroyed Activity as its context',
  (view) => view.hasDeadContext,
);
export const DETACHED = viewThat(
  'is detached, yet still in a window',
  (view) => view.windowed && !view.attached,
);
export const ATTACHED = viewThat('is attached to a window', (view) => view.windowed && view.attached);
export const TOP_VIEW = viewThat('is the top of its hierarchy', (view) => view.isTop);

/** LeakCanary leaves the names of an app's ids in the heap before it dumps. */
export function nameOfViewId(heap: Heap, view: ObjectId): string[] {
  const { reader } = heap;
  const table = reader.staticReference('shark.AndroidResourceIdNames', 'holderField');
  const [ids, names] = ['resourceIds', 'names'].map((field) => reader.reference(table, field));
  if (!heap.file || ids === undefined || names === undefined) return [];
  const place = reader.elements(ids, 0, Infinity).indexOf(reader.number(view, `${VIEW}#mID`) ?? NaN);
  const name = place < 0 ? null : reader.elementAt(names, place);
  const label = typeof name === 'number' ? heap.values.labelOf(name) : undefined;
  return label === undefined ? [] : [`R.id.${label}`];
}

export const activityThreadOf = ({ reader }: Heap) =>
  reader.staticReference('android.app.ActivityThread', 'sCurrentActivityThread');

function entriesOf(heap: Heap, map: unknown) {
  const collection = heap.file && typeof map === 'number' ? heap.collections.open(map) : undefined;
  return collection && [...collection.entries()];
}

/** Undefined when the dump does not say. */
const runningServices = perDump((heap: Heap) =>
  entriesOf(heap, heap.reader.reference(activityThreadOf(heap), 'mServices'))?.map(({ value }) => value),
);

export const RUNNING = objectThat(
  'is in ActivityThread#mServices',
  (heap, service) => runningServices(heap)?.includes(service) === true,
);
export const NOT_RUNNING = objectThat(
  'is no longer in ActivityThread#mServices',
  (heap, service) => runningServices(heap)?.includes(service) === false,
);

export function registeredReceivers(heap: Heap, loadedApk: ObjectId): string[] {
  const name = (held: unknown) =>
    typeof held === 'number' ? simpleName(heap.classes.of(held).name) : 'null';
  return (entriesOf(heap, heap.reader.reference(loadedApk, 'mReceivers')) ?? []).map(
    ({ key, value }) =>
      `Receivers of ${name(key)}: ${entriesOf(heap, value)
        ?.map((entry) => name(entry.key))
        .join(', ')}`,
  );
}
