import { within, wrapper, type CollectionType } from './layout';

/** The framework's, and the copies in AndroidX and the support library before it. */
const android = (names: string) =>
  ['android.util.', 'androidx.collection.', 'android.support.v4.util.'].flatMap((prefix) =>
    within(prefix, names),
  );

export const ANDROID_TYPES: CollectionType[] = [
  {
    classes: android('ArrayMap SimpleArrayMap'),
    kind: 'map',
    layouts: [
      { form: 'array', array: 'mArray', keys: 'alternate', size: 'mSize' },
      { form: 'array', array: 'array', keys: 'alternate', size: 'size' },
    ],
  },
  {
    classes: android('ArraySet'),
    kind: 'set',
    layouts: [
      { form: 'array', array: 'mArray', size: 'mSize' },
      { form: 'array', array: 'array', size: '_size' },
    ],
  },
  {
    classes: android('SparseArray SparseArrayCompat LongSparseArray'),
    kind: 'map',
    layouts: [
      { form: 'array', array: 'mValues', keys: 'mKeys', size: 'mSize', removed: 'DELETED' },
      { form: 'array', array: 'values', keys: 'keys', size: 'size', removed: 'DELETED' },
    ],
  },
  {
    classes: android('SparseIntArray SparseLongArray SparseBooleanArray LongSparseLongArray'),
    kind: 'map',
    layouts: [{ form: 'array', array: 'mValues', keys: 'mKeys', size: 'mSize' }],
  },
  {
    classes: android('IntArray LongArray'),
    kind: 'list',
    layouts: [{ form: 'array', array: 'mValues', size: 'mSize' }],
  },
  {
    classes: [...android('LruCache'), 'androidx.collection.internal.LruHashMap'],
    kind: 'map',
    layouts: [wrapper('map')],
  },
  { classes: within('android.os.', 'BaseBundle Bundle'), kind: 'map', layouts: [wrapper('mMap')] },
  {
    classes: ['androidx.arch.core.internal.SafeIterableMap', 'android.arch.core.internal.SafeIterableMap'],
    kind: 'map',
    layouts: [
      {
        form: 'nodes',
        start: 'mStart',
        size: 'mSize',
        key: ['mKey'],
        value: ['mValue'],
        next: ['mNext'],
        links: ['mEnd', 'mPrevious'],
      },
    ],
  },
  {
    classes: ['androidx.compose.runtime.collection.MutableVector'],
    kind: 'list',
    layouts: [{ form: 'array', array: 'content', size: 'size' }],
  },
];

const guava = (names: string) => within('com.google.common.collect.', names);

export const GUAVA_TYPES: CollectionType[] = [
  {
    classes: guava('RegularImmutableList'),
    kind: 'list',
    layouts: [
      { form: 'array', array: 'array', head: 'offset', size: 'size' },
      { form: 'array', array: 'array', size: 'size' },
      { form: 'array', array: 'array' },
    ],
  },
  {
    classes: guava('SingletonImmutableList'),
    kind: 'list',
    layouts: [{ form: 'fields', values: ['element'] }],
  },
  {
    classes: guava('SingletonImmutableSet'),
    kind: 'set',
    layouts: [{ form: 'fields', values: ['element'] }],
  },
  {
    classes: guava('RegularImmutableSet'),
    kind: 'set',
    layouts: [
      { form: 'array', array: 'elements', size: 'size', links: ['table'] },
      { form: 'array', array: 'elements', links: ['table'] },
    ],
  },
  { classes: guava('RegularImmutableSortedSet'), kind: 'set', layouts: [wrapper('elements')] },
  { classes: guava('ImmutableEnumSet'), kind: 'set', layouts: [wrapper('delegate')] },
  { classes: guava('ImmutableEnumMap AbstractBiMap'), kind: 'map', layouts: [wrapper('delegate')] },
  {
    classes: guava('SingletonImmutableBiMap'),
    kind: 'map',
    layouts: [{ form: 'fields', keys: ['singleKey'], values: ['singleValue'] }],
  },
  {
    classes: guava('RegularImmutableMap RegularImmutableBiMap'),
    kind: 'map',
    layouts: [
      {
        form: 'nodes',
        start: 'entries',
        key: ['key'],
        value: ['value'],
        links: ['table', 'keyTable', 'valueTable', 'nextInKeyBucket'],
      },
      { form: 'array', array: 'alternatingKeysAndValues', keys: 'alternate', size: 'size' },
    ],
  },
  {
    classes: guava('ImmutableSortedMap'),
    kind: 'map',
    layouts: [
      {
        form: 'array',
        array: 'valueList.array',
        keys: 'keySet.elements.array',
        single: { form: 'fields', keys: ['keySet.elements.element'], values: ['valueList.element'] },
      },
    ],
  },
  {
    classes: guava('CompactHashMap'),
    kind: 'map',
    layouts: [{ form: 'array', array: 'values', keys: 'keys', size: 'size' }],
  },
  {
    classes: guava('CompactHashSet'),
    kind: 'set',
    layouts: [{ form: 'array', array: 'elements', size: 'size' }],
  },
  {
    classes: guava('HashBiMap'),
    kind: 'map',
    layouts: [
      {
        form: 'nodes',
        start: 'firstInKeyInsertionOrder',
        size: 'size',
        key: ['key'],
        value: ['value'],
        next: ['nextInKeyInsertionOrder'],
        links: ['hashTableKToV', 'hashTableVToK', 'nextInKToVBucket', 'nextInVToKBucket'],
      },
      { form: 'array', array: 'values', keys: 'keys', size: 'size' },
    ],
  },
  // A multimap lists each key with its collection of values, and a multiset each element with its count.
  { classes: guava('AbstractMapBasedMultimap ImmutableMultimap'), kind: 'map', layouts: [wrapper('map')] },
  { classes: guava('AbstractMapBasedMultiset StandardTable'), kind: 'map', layouts: [wrapper('backingMap')] },
  { classes: guava('EvictingQueue'), kind: 'queue', layouts: [wrapper('delegate')] },
  {
    classes: ['com.google.common.cache.LocalCache'],
    kind: 'map',
    layouts: [
      {
        form: 'nodes',
        start: 'segments.table.array',
        size: 'segments.count',
        key: ['key', 'referent'],
        value: ['valueReference.referent'],
        next: ['next'],
        links: [
          'accessQueue',
          'writeQueue',
          'head',
          'nextAccess',
          'previousAccess',
          'nextWrite',
          'previousWrite',
        ],
      },
    ],
  },
  {
    classes: ['com.google.common.cache.LocalCache$LocalManualCache'],
    kind: 'map',
    layouts: [wrapper('localCache')],
  },
];
