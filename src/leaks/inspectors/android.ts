import {
  ACTIVITY,
  APPLICATION,
  ATTACHED,
  CONTEXT_WRAPPER,
  DEAD_CONTEXT,
  DESTROYED_ACTIVITY,
  DETACHED,
  LIVE_ACTIVITY,
  nameOfViewId,
  NOT_RUNNING,
  OF_DEAD_CONTEXT,
  registeredReceivers,
  RUNNING,
  SERVICE,
  THE_APPLICATION,
  TOP_VIEW,
  VIEW,
  wrappedComponent,
  WRAPS_DEAD_ACTIVITY,
} from './android-tests';
import { expected, FALSE, NULL, SET, stuck, text, TRUE, unknown, type Inspector } from './inspector';

const asView = (path: string) => ({
  cases: [stuck({ [path]: OF_DEAD_CONTEXT }), stuck({ [path]: DETACHED }), expected({ [path]: ATTACHED })],
  // One view stands for its whole hierarchy.
  finds: { [path]: TOP_VIEW },
});

const singleton = (className: string): Inspector => ({
  className,
  cases: [expected({}, 'It lives as long as the process')],
});

export const fragmentWithManager = (className: string): Inspector => ({
  className,
  cases: [stuck({ mFragmentManager: NULL }), expected({ mFragmentManager: SET })],
  finds: true,
  shows: ['mTag'],
});

/** The framework's own classes. */
export const ANDROID_INSPECTORS: Inspector[] = [
  { className: ACTIVITY, cases: [stuck({ mDestroyed: TRUE }), expected({ mDestroyed: FALSE })], finds: true },
  { className: SERVICE, cases: [stuck({ this: NOT_RUNNING }), expected({ this: RUNNING })], finds: true },
  fragmentWithManager('android.app.Fragment'),
  { className: VIEW, ...asView('this'), shows: ['mWindowAttachCount'], labels: nameOfViewId },
  { className: VIEW, cases: [unknown({ mAttachInfo: NULL }), unknown({ mAttachInfo: SET })] },
  { className: 'android.widget.Editor', ...asView('mTextView'), shows: ['mTextView'] },
  {
    className: 'android.view.ViewRootImpl',
    cases: [stuck({ mView: NULL }), stuck({ mContext: DEAD_CONTEXT })],
    finds: true,
    shows: ['mWindowAttributes.mTitle', 'mWindowAttributes.type'],
  },
  {
    className: 'android.view.Window',
    // Only an activity's window is ever marked, so a dialog's can leak without it.
    cases: [stuck({ mDestroyed: TRUE }), unknown({ mDestroyed: FALSE })],
    finds: true,
  },
  { className: 'android.app.Dialog', cases: [unknown({ mDecor: NULL }), unknown({ mDecor: SET })] },
  {
    className: CONTEXT_WRAPPER,
    cases: [stuck({ this: WRAPS_DEAD_ACTIVITY })],
    finds: true,
    labels: wrappedComponent,
  },
  {
    className: 'android.app.ContextImpl',
    cases: [
      stuck({ mOuterContext: DESTROYED_ACTIVITY }),
      expected({ mOuterContext: LIVE_ACTIVITY }),
      expected({ mOuterContext: THE_APPLICATION }),
    ],
    finds: true,
  },
  {
    className: 'android.os.MessageQueue',
    cases: [stuck({ 'mQuitting|mQuiting': TRUE }), expected({ 'mQuitting|mQuiting': FALSE })],
    finds: true,
    shows: ['mMessages.target.mLooper.mThread'],
  },
  {
    className: 'android.widget.Toast',
    cases: [
      stuck({ 'mTN.mWM': SET, 'mTN.mView': NULL }, 'The toast was shown and is hidden again'),
      expected({ 'mTN.mWM': SET, 'mTN.mView': SET }, 'The toast is showing'),
    ],
    finds: true,
  },
  ...[APPLICATION, 'android.app.ActivityThread', 'android.view.inputmethod.InputMethodManager'].map(
    singleton,
  ),
  { className: 'java.lang.ClassLoader', cases: [expected({}, 'Android never unloads classes')] },
  {
    className: 'java.lang.Thread',
    cases: [expected({ name: text('main') }, 'The main thread always runs')],
    shows: ['name'],
  },
  { className: 'android.os.Message', shows: ['what', 'when', 'obj', 'callback', 'target'] },
  { className: 'android.animation.Animator', shows: ['mListeners'] },
  {
    className: 'android.animation.ValueAnimator',
    shows: ['mStarted', 'mRunning', 'mDuration', 'mRepeatCount'],
  },
  { className: 'android.animation.ObjectAnimator', shows: ['mPropertyName', 'mProperty.mName'] },
  { className: 'android.app.LoadedApk', labels: registeredReceivers },
  {
    className: 'android.os.Binder',
    cases: [
      unknown({}, 'A Binder stub stays until the other process collects its proxy, so it should hold little'),
    ],
  },
];
