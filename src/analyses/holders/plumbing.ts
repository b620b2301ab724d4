import type { ClassRecord } from '../../index/model';

const COLLECTION =
  /Map|List(?!ener)|Set(?!ting)|Queue|Deque|Vector|Hashtable|Stack|Collections|Properties|Optional|AtomicReference/;
const COLLECTION_PACKAGE = /^java\.util\.(?:concurrent\.(?:atomic\.)?)?[^.]+$/;
const OTHER_PLUMBING = new RegExp(
  [
    /^java\.lang\.(?:ref\.\w+Reference$|String$|String(?:Builder|Buffer)$|ThreadLocal\$ThreadLocalMap)/,
    /^(?:scala\.collection|kotlin\.collections|androidx\.collection|clojure\.lang|gnu\.trove)\./,
    /^(?:com\.google\.common\.(?:collect|cache)|com\.github\.benmanes\.caffeine\.cache)\./,
    /^(?:it\.unimi\.dsi\.fastutil|org\.eclipse\.collections|org\.apache\.commons\.collections\d?)\./,
    /^android\.util\.(?:Array(?:Map|Set)|\w*Sparse\w+|LruCache)$/,
    /^java\.nio\.\w+BufferR?[SU]?$/,
    /\$\$.*Lambda/,
  ]
    .map(({ source }) => source)
    .join('|'),
);

/** What only passes on the objects that it holds: arrays, collections and their nodes, references, buffers, lambdas. */
export function isPlumbing({ name, elementType }: ClassRecord): boolean {
  if (elementType !== undefined) return true;
  return COLLECTION_PACKAGE.test(name) ? COLLECTION.test(name) : OTHER_PLUMBING.test(name);
}
