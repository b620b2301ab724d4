import { rawTextOf } from '../../heap/strings';
import { BOOT_LOADER } from '../../index/model';
import { isPlatform } from '../../heap/platform-classes';
import {
  bit,
  code,
  expected,
  FALSE,
  NULL,
  numberThat,
  objectThat,
  SET,
  stuck,
  text,
  TRUE,
  unknown,
  type Inspector,
} from './inspector';

export const THREAD = 'java.lang.Thread';
export const THREAD_LOCAL_ENTRY = 'java.lang.ThreadLocal$ThreadLocalMap$Entry';

const THREAD_STATUS = 'threadStatus|holder.threadStatus';
const BUILT_IN_LOADER = /^(jdk\.internal\.loader\.ClassLoaders|sun\.misc\.Launcher)\$/;
/** The JDK leaves many stale entries of its own, and clears them as it goes. */
const LEAST_STALE_BYTES = 16_384;

const BUILT_IN = objectThat(
  'is built in',
  (heap, loader) => loader === BOOT_LOADER || BUILT_IN_LOADER.test(heap.classes.of(loader).name),
);

/** As a launcher or a server sets it up. Another thread may hold a loader that it should have let go. */
const OF_MAIN_THREAD = objectThat("is the main thread's", (heap, loader) =>
  heap.index.threads.some(
    ({ object }) =>
      heap.reader.reference(object, `${THREAD}#contextClassLoader`) === loader &&
      ['main', 'DestroyJavaVM'].includes(
        rawTextOf(heap.reader, heap.reader.reference(object, `${THREAD}#name`)) ?? '',
      ),
  ),
);

const NOT_MAIN = objectThat('is not "main"', (heap, name) => rawTextOf(heap.reader, name) !== 'main');

const WORTH_CLEARING = objectThat(
  "is large, or the application's",
  (heap, value) =>
    heap.index.retainedBytesOf(value) >= LEAST_STALE_BYTES ||
    (!heap.reader.isArray(value) && !isPlatform(heap.classes.of(value).name)) ||
    heap.classes.isA(value, 'java.lang.ClassLoader'),
);

const runState = (says: string, passes: (state: number) => boolean) =>
  numberThat(says, (control) => passes(control >> 29));

/** An open resource is never EXPECTED, because a leaked one is often still open. */
export const JDK_INSPECTORS: Inspector[] = [
  { className: 'java.lang.ClassLoader', cases: [expected({ this: BUILT_IN })] },
  { className: 'java.net.URLClassLoader', cases: [stuck({ 'ucp.closed': TRUE })], finds: true },
  {
    className: THREAD,
    cases: [
      stuck({ [THREAD_STATUS]: bit(2, 'terminated') }, 'The thread has ended'),
      expected({ [THREAD_STATUS]: bit(1, 'alive') }, 'The thread is running'),
      expected({ name: text('main') }, 'It is the main thread'),
    ],
    // A server's main thread ends once the server is up.
    finds: { name: NOT_MAIN },
    routine: true,
  },
  { className: 'java.lang.VirtualThread', cases: [stuck({ state: code(99, 'TERMINATED') })] },
  {
    className: 'java.util.concurrent.ThreadPoolExecutor',
    cases: [
      stuck({ 'ctl.value': runState('is TERMINATED', (state) => state === 3) }, 'The pool has terminated'),
      unknown({ 'ctl.value': runState('is stopping', (state) => state >= 0) }, 'The pool is stopping'),
    ],
    finds: true,
    routine: true,
  },
  {
    className: 'java.util.concurrent.FutureTask',
    cases: [stuck({ state: numberThat('is cancelled', (state) => state >= 4) })],
  },
  { className: 'java.util.TimerTask', cases: [stuck({ state: code(3, 'CANCELLED') })] },
  {
    className: THREAD_LOCAL_ENTRY,
    cases: [
      stuck(
        { referent: NULL, value: SET },
        'Its ThreadLocal is gone, so nothing can read or remove the value',
      ),
    ],
    finds: { value: WORTH_CLEARING },
    routine: true,
    shows: ['referent'],
  },
  { className: 'java.net.Socket', cases: [stuck({ closed: TRUE }), stuck({ state: bit(8, 'CLOSED') })] },
  { className: 'java.net.ServerSocket', cases: [stuck({ closed: TRUE })] },
  {
    className: 'java.nio.channels.spi.AbstractInterruptibleChannel',
    cases: [stuck({ closed: TRUE }), stuck({ open: FALSE })],
  },
];

/** Weaker evidence than any inspector's: it counts only for a loader of which they know nothing. */
export const RUNNING_LOADER: Inspector = {
  className: 'java.lang.ClassLoader',
  cases: [expected({ this: OF_MAIN_THREAD })],
};
