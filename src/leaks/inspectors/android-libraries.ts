import { fragmentWithManager } from './android';
import {
  code,
  constant,
  DECLARED,
  expected,
  FALSE,
  NULL,
  stuck,
  TRUE,
  unknown,
  type Inspector,
} from './inspector';

const LIVING_STATES = ['INITIALIZED', 'CREATED', 'STARTED', 'RESUMED'].map(constant);
const REGISTRY_STATE = 'mLifecycleRegistry.state|mLifecycleRegistry.mState';

/** Classes that an app ships with, and so may have renamed. */
export const ANDROID_LIBRARY_INSPECTORS: Inspector[] = [
  fragmentWithManager('android.support.v4.app.Fragment'),
  {
    className: 'androidx.fragment.app.Fragment',
    cases: [
      stuck({ [REGISTRY_STATE]: constant('DESTROYED') }),
      // From 1.1, which added `mMaxState`, a destroyed fragment is given a new registry.
      stuck(
        {
          [REGISTRY_STATE]: constant('INITIALIZED'),
          mMaxState: DECLARED,
          mFragmentManager: NULL,
          mCalled: TRUE,
        },
        'The fragment was destroyed and reset: Fragment#mCalled is true and Fragment#mFragmentManager is null',
      ),
      ...LIVING_STATES.map((state) => expected({ [REGISTRY_STATE]: state })),
    ],
    finds: true,
    shows: ['mTag'],
  },
  {
    className: 'androidx.lifecycle.LifecycleRegistry',
    // A fragment rightly keeps the registry of a view that it has destroyed.
    cases: [
      unknown({ 'state|mState': constant('DESTROYED') }),
      ...LIVING_STATES.map((state) => expected({ 'state|mState': state })),
    ],
  },
  {
    className: 'androidx.lifecycle.ViewModel',
    // The flag moved in 2.8. One that is not cleared may have been made outside any store, so it proves nothing.
    cases: [stuck({ 'mCleared|impl.isCleared': TRUE }), unknown({ 'mCleared|impl.isCleared': FALSE })],
    finds: true,
  },
  {
    className: 'androidx.compose.runtime.Recomposer',
    cases: [
      ...['ShutDown', 'ShuttingDown'].map((state) => stuck({ '_state._state': constant(state) })),
      ...['Idle', 'PendingWork'].map((state) => expected({ '_state._state': constant(state) })),
      ...['Inactive', 'InactivePendingWork'].map((state) => unknown({ '_state._state': constant(state) })),
    ],
  },
  {
    className: 'androidx.compose.runtime.CompositionImpl',
    cases: [
      stuck({ disposed: TRUE }),
      expected({ disposed: FALSE }),
      stuck({ state: code(3, 'DISPOSED') }),
      expected({ state: code(0, 'RUNNING') }),
      unknown({ state: code(1, 'DEACTIVATED') }),
      unknown({ state: code(2, 'INCONSISTENT') }),
    ],
    finds: true,
  },
  {
    className: 'mortar.MortarScope',
    cases: [stuck({ dead: TRUE }), expected({ dead: FALSE })],
    finds: true,
    shows: ['name'],
  },
];
