import type { Heap } from '../../heap/heap';
import { perDump } from '../../heap/memo';
import { rawTextOf } from '../../heap/strings';
import type { ObjectId } from '../../index/model';
import type { Reference } from './links';

/** A leak in Android itself, which an app can at best work around. */
export interface LibraryPattern {
  /** A `native` one is a JNI global root that holds an instance of the class. */
  kind: 'field' | 'static' | 'native';
  className: string;
  field: string | undefined;
  apis: [first: number, last?: number];
  cause: string;
  manufacturers?: string[];
}

const pattern =
  (kind: LibraryPattern['kind']) =>
  (where: string, apis: LibraryPattern['apis'], cause: string, manufacturers?: string[]): LibraryPattern => {
    const [className, field] = `android.${where}`.split('#');
    return { kind, className, field, apis, cause, manufacturers };
  };
const [field, staticField, native] = [pattern('field'), pattern('static'), pattern('native')];

const STUB = 'A Binder stub stays until another process lets go of it.';
const INPUT = 'The InputMethodManager keeps the last target of input.';
const VENDOR = "The maker's build of Android keeps it in a static field.";
const IMM = 'view.inputmethod.InputMethodManager';

/** Known to LeakCanary, whose fingerprints they must match. */
const PATTERNS = [
  field(
    'app.ActivityThread#mNewActivities',
    [19],
    'New activities are kept until the main thread is next idle.',
  ),
  field('app.Activity$1#this$0', [29, 29], STUB),
  field(
    'app.ActivityTransitionState#mExitingToView',
    [28, 29],
    "A shared-element transition's views are kept.",
  ),
  field('app.assist.AssistStructure$ViewNodeText#mText', [24], 'Autofill keeps a text with its spans.'),
  field('animation.AnimationHandler#mAnimatorRequestors', [33, 33], 'A singleton keeps the ViewRootImpl.'),
  field('companion.CompanionDeviceService$Stub#this$0', [31, 31], STUB),
  field('hardware.input.InputManager#mLateInitContext', [33, 33], 'A singleton keeps the activity.'),
  field('nfc.cardemulation.HostApduService$MsgHandler#this$0', [29, 33], 'The handler outlives its service.'),
  field('os.Message#obj', [1, 30], 'An idle looper keeps its last message.'),
  field('permission.PermissionControllerManager#mContext', [29], "It keeps an activity's context."),
  field('view.View$$ExternalSyntheticLambda3#f$0', [26, 34], "A tooltip's timeout keeps its view."),
  field('view.ViewGroup#mPreSortedChildren', [30, 30], 'A scratch list of children is not cleared.'),
  field('view.ViewGroup#mCurrentDragChild', [29, 30], 'The view that was last dragged over is kept.'),
  field('view.ViewGroup$ViewLocationHolder#mRoot', [28, 28], 'A pooled holder is never cleared.'),
  field('view.accessibility.AccessibilityNodeIdManager#mIdsToViews', [28, 29], 'A registry keeps views.'),
  field(`${IMM}#mNextServedView`, [15, 35], INPUT),
  field(`${IMM}#mImeInsetsConsumer`, [30], INPUT),
  field(`${IMM}#mServedView`, [15, 28], INPUT),
  field(`${IMM}#mCurRootView`, [15, 28], INPUT),
  native(`${IMM}$ControlledInputConnectionWrapper`, [1], 'Native code keeps the input connection.'),
  native('widget.Toast$TN', [1], STUB),
  native('accounts.AccountManager$AmsTask$Response', [5], STUB),
  native('graphics.animation.RenderNodeAnimator', [31, 32], 'A ripple that never finished keeps its view.'),
  native('app.AppOpsManager$3', [31, 32], STUB),
  native('service.dreams.DreamService$1', [33], STUB),
  native('app.UiModeManager$1', [34, 34], STUB),
  staticField('widget.TextView#mLastHoveredView', [19, 31], VENDOR, ['samsung']),
  staticField('content.res.ResourcesImpl#mAppContext', [30], VENDOR, [
    'Xiaomi',
    'HMD Global',
    'INFINIX',
    'LENOVO',
    'TES',
    'realme',
    'motorola',
  ]),
];

/** Those for the dump's version and maker. None, if it does not say what it ran on. */
export const patternsOf = perDump((heap: Heap): LibraryPattern[] => {
  const { reader } = heap;
  const api = reader.staticValue('android.os.Build$VERSION', 'SDK_INT');
  const [maker, id] = ['MANUFACTURER', 'ID'].map((name) => reader.staticReference('android.os.Build', name));
  if (typeof api !== 'number' || maker === undefined || id === undefined) return [];
  return PATTERNS.filter(
    ({ apis: [first, last = Infinity], manufacturers }) =>
      first <= api && api <= last && (manufacturers?.includes(rawTextOf(heap.reader, maker) ?? '') ?? true),
  );
});

export function patternOfReference(heap: Heap, source: ObjectId, { kind, owner, name }: Reference) {
  return patternsOf(heap).find(
    (each) =>
      each.field === name &&
      each.kind === kind &&
      (kind === 'static' ? each.className === owner : heap.classes.isA(source, each.className)),
  );
}

export function patternOfRoot(heap: Heap, root: ObjectId) {
  return patternsOf(heap).find(
    ({ kind, className }) =>
      kind === 'native' &&
      heap.classes.of(root).name === className &&
      heap.index.rootKindsOf(root).includes('JNI global'),
  );
}

/** What LeakCanary calls it, and hashes. */
export function nameOfPattern({ kind, className, field }: LibraryPattern): string {
  if (kind === 'native') return `native global variable referencing ${className}`;
  return `${kind === 'static' ? 'static' : 'instance'} field ${className}#${field}`;
}
