import { within, wrapper, type CollectionType, type NodeLayout } from './layout';

const util = (names: string) => within('java.util.', names);
const concurrent = (names: string) => within('java.util.concurrent.', names);

/** A crowded bucket is a tree, whose nodes keep their `next` too. */
const TREE_BIN = ['left', 'right', 'parent', 'prev'];
const PLACEHOLDER: [string, string] = ['java.util.ImmutableCollections', 'EMPTY'];
const entries = {
  form: 'nodes',
  key: ['key'],
  value: ['value'],
  next: ['next'],
} satisfies Partial<NodeLayout>;
const items = { form: 'nodes', value: ['item'], next: ['next'], noNulls: true } satisfies Partial<NodeLayout>;
const skipList = {
  ...entries,
  start: 'head.node',
  value: ['val', 'value'],
  noNulls: true,
  links: ['right', 'down'],
} satisfies NodeLayout;

/** JDK 5 to 25, and the classes of the same names in Android's library, which differed until Android 7. */
export const JDK_TYPES: CollectionType[] = [
  {
    classes: util('ArrayList'),
    kind: 'list',
    layouts: [
      { form: 'array', array: 'elementData', size: 'size' },
      { form: 'array', array: 'array', size: 'size' },
    ],
  },
  {
    classes: util('Vector'),
    kind: 'list',
    layouts: [{ form: 'array', array: 'elementData', size: 'elementCount' }],
  },
  { classes: util('Arrays$ArrayList'), kind: 'list', layouts: [{ form: 'array', array: 'a' }] },
  {
    classes: concurrent('CopyOnWriteArrayList'),
    kind: 'list',
    layouts: [
      { form: 'array', array: 'array' },
      { form: 'array', array: 'elements' },
    ],
  },
  {
    classes: concurrent('atomic.AtomicReferenceArray'),
    kind: 'list',
    layouts: [{ form: 'array', array: 'array' }],
  },
  {
    classes: util('LinkedList'),
    kind: 'list',
    layouts: [
      {
        form: 'nodes',
        start: 'first',
        size: 'size',
        value: ['item'],
        next: ['next'],
        links: ['last', 'prev'],
      },
      {
        form: 'nodes',
        start: 'header',
        size: 'size',
        value: ['element'],
        next: ['next'],
        sentinel: true,
        links: ['previous'],
      },
      {
        form: 'nodes',
        start: 'voidLink',
        size: 'size',
        value: ['data'],
        next: ['next'],
        sentinel: true,
        links: ['previous'],
      },
    ],
  },

  {
    classes: util('ArrayDeque'),
    kind: 'queue',
    layouts: [{ form: 'array', array: 'elements', head: 'head', tail: 'tail' }],
  },
  {
    classes: [
      ...util('PriorityQueue'),
      ...concurrent('PriorityBlockingQueue ScheduledThreadPoolExecutor$DelayedWorkQueue'),
    ],
    kind: 'queue',
    layouts: [
      { form: 'array', array: 'queue', size: 'size' },
      { form: 'array', array: 'elements', size: 'size' },
      wrapper('q'),
    ],
  },
  { classes: concurrent('DelayQueue'), kind: 'queue', layouts: [wrapper('q')] },
  {
    classes: concurrent('ArrayBlockingQueue'),
    kind: 'queue',
    layouts: [{ form: 'array', array: 'items', head: 'takeIndex', size: 'count' }],
  },
  {
    classes: concurrent('LinkedBlockingQueue'),
    kind: 'queue',
    layouts: [{ ...items, start: 'head', size: 'count.value', links: ['last'] }],
  },
  {
    classes: concurrent('LinkedBlockingDeque'),
    kind: 'queue',
    layouts: [{ ...items, start: 'first', size: 'count', links: ['last', 'prev'] }],
  },
  {
    classes: concurrent('ConcurrentLinkedQueue ConcurrentLinkedDeque LinkedTransferQueue'),
    kind: 'queue',
    layouts: [{ ...items, start: 'head', links: ['tail', 'prev'] }],
  },

  {
    classes: util('HashMap'),
    kind: 'map',
    layouts: [{ ...entries, start: 'table', size: 'size', also: 'entryForNullKey', links: TREE_BIN }],
  },
  {
    classes: util('LinkedHashMap'),
    kind: 'map',
    layouts: [
      {
        ...entries,
        start: 'head',
        size: 'size',
        next: ['after'],
        table: 'table',
        links: ['tail', 'before', 'next', ...TREE_BIN],
      },
      {
        ...entries,
        start: 'header',
        size: 'size',
        next: ['after', 'nxt'],
        sentinel: true,
        table: 'table',
        links: ['before', 'prv', 'next'],
      },
    ],
  },
  {
    classes: util('Hashtable'),
    kind: 'map',
    layouts: [
      { ...entries, start: 'table', size: 'count' },
      { ...entries, start: 'table', size: 'size' },
    ],
  },
  { classes: util('Properties'), kind: 'map', layouts: [wrapper('map')] },
  {
    // An entry whose key was collected still holds its value, so it is listed.
    classes: [...util('WeakHashMap'), 'java.lang.ThreadLocal$ThreadLocalMap'],
    kind: 'map',
    layouts: [
      {
        form: 'nodes',
        start: 'table',
        size: 'size',
        key: ['referent'],
        value: ['value'],
        next: ['java.util.WeakHashMap$Entry#next'],
      },
      {
        form: 'nodes',
        start: 'elementData',
        size: 'elementCount',
        key: ['referent'],
        value: ['value'],
        next: ['next'],
      },
    ],
  },
  {
    classes: concurrent('ConcurrentHashMap'),
    kind: 'map',
    layouts: [
      // A bucket's head may stand for a tree (`first`) or, during a resize, for the new table.
      {
        ...entries,
        start: 'table',
        size: ['baseCount', 'counterCells.value'],
        value: ['val'],
        next: ['first', 'nextTable', 'next'],
        noNulls: true,
        links: ['root', ...TREE_BIN],
      },
      { ...entries, start: 'segments.table', size: 'segments.count' },
    ],
  },
  {
    classes: concurrent('ConcurrentSkipListMap'),
    kind: 'map',
    layouts: [{ ...skipList, size: ['adder.base', 'adder.cells.value'] }, skipList],
  },
  {
    classes: util('TreeMap'),
    kind: 'map',
    layouts: [{ form: 'tree', start: 'root', size: 'size', key: ['key'], value: ['value'] }],
  },
  {
    classes: util('IdentityHashMap ImmutableCollections$MapN'),
    kind: 'map',
    layouts: [
      { form: 'array', array: 'table', keys: 'alternate', sparse: 'key', size: 'size' },
      { form: 'array', array: 'elementData', keys: 'alternate', sparse: 'key', size: 'size' },
    ],
  },
  {
    classes: util('EnumMap'),
    kind: 'map',
    layouts: [
      { form: 'array', array: 'vals', keys: 'keyUniverse', sparse: 'value', size: 'size' },
      { form: 'array', array: 'values', keys: 'keys', sparse: 'key', size: 'mappingsCount' },
    ],
  },

  { classes: util('HashSet'), kind: 'set', layouts: [wrapper('map', 'key'), wrapper('backingMap', 'key')] },
  {
    classes: [...util('TreeSet Collections$SetFromMap'), ...concurrent('ConcurrentSkipListSet')],
    kind: 'set',
    layouts: [wrapper('m', 'key'), wrapper('backingMap', 'key')],
  },
  { classes: concurrent('ConcurrentHashMap$KeySetView'), kind: 'set', layouts: [wrapper('map', 'key')] },
  { classes: concurrent('ConcurrentHashMap$ValuesView'), kind: 'list', layouts: [wrapper('map', 'value')] },
  {
    classes: util('HashMap$KeySet LinkedHashMap$LinkedKeySet'),
    kind: 'set',
    layouts: [wrapper('this$0', 'key')],
  },
  {
    classes: util('HashMap$Values LinkedHashMap$LinkedValues TreeMap$Values'),
    kind: 'list',
    layouts: [wrapper('this$0', 'value')],
  },
  { classes: concurrent('CopyOnWriteArraySet'), kind: 'set', layouts: [wrapper('al')] },
  {
    classes: util('RegularEnumSet JumboEnumSet'),
    kind: 'set',
    layouts: [{ form: 'bits', bits: 'elements', array: 'universe' }],
  },

  {
    classes: util(
      'Collections$UnmodifiableCollection Collections$SynchronizedCollection Collections$CheckedCollection',
    ),
    layouts: [wrapper('c')],
  },
  {
    classes: util('Collections$UnmodifiableMap Collections$SynchronizedMap Collections$CheckedMap'),
    kind: 'map',
    layouts: [wrapper('m')],
  },
  { classes: util('Collections$EmptyList'), kind: 'list', layouts: [{ form: 'fields', values: [] }] },
  { classes: util('Collections$EmptySet'), kind: 'set', layouts: [{ form: 'fields', values: [] }] },
  { classes: util('Collections$EmptyMap'), kind: 'map', layouts: [{ form: 'fields', keys: [], values: [] }] },
  {
    classes: util('Collections$SingletonList'),
    kind: 'list',
    layouts: [{ form: 'fields', values: ['element'] }],
  },
  {
    classes: util('Collections$SingletonSet'),
    kind: 'set',
    layouts: [{ form: 'fields', values: ['element'] }],
  },
  {
    classes: util('Collections$SingletonMap'),
    kind: 'map',
    layouts: [{ form: 'fields', keys: ['k'], values: ['v'] }],
  },
  {
    classes: util('ImmutableCollections$List12'),
    kind: 'list',
    layouts: [{ form: 'fields', values: ['e0', 'e1'], absent: PLACEHOLDER }],
  },
  {
    classes: util('ImmutableCollections$Set12'),
    kind: 'set',
    layouts: [{ form: 'fields', values: ['e0', 'e1'], absent: PLACEHOLDER }],
  },
  {
    classes: util('ImmutableCollections$Map1'),
    kind: 'map',
    layouts: [{ form: 'fields', keys: ['k0'], values: ['v0'] }],
  },
  {
    classes: util('ImmutableCollections$ListN'),
    kind: 'list',
    layouts: [{ form: 'array', array: 'elements' }],
  },
  {
    classes: util('ImmutableCollections$SetN'),
    kind: 'set',
    layouts: [{ form: 'array', array: 'elements', sparse: 'value', size: 'size' }],
  },
];
