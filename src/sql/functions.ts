export interface HeapFunction {
  name: string;
  /** `r` takes a reference. A `?` marks what may be left out. */
  parameters: string[];
  group: 'Scalar' | 'Table' | 'Collection' | 'Date';
  summary: string;
}

const group = (name: HeapFunction['group'], rows: Record<string, string>): HeapFunction[] =>
  Object.entries(rows).map(([signature, summary]) => {
    const [, called, parameters] = /^(\w+)\((.*)\)$/.exec(signature)!;
    return { name: called, parameters: parameters.split(', '), group: name, summary };
  });

export const PRIMITIVE_ARRAYS = [
  'Byte',
  'Short',
  'Int',
  'Long',
  'Boolean',
  'Char',
  'Float',
  'Double',
] as const;

/** The dialect's own functions, for the rewriter, the editor and the reference. `engine/macros.ts` defines them. */
export const HEAP_FUNCTIONS: HeapFunction[] = [
  ...group('Scalar', {
    'toString(x)':
      "A string's text, a thread's name, a boxed value and the like; otherwise `class @ 0xaddress`",
    'getStringContent(r, limit?)': "A string's text, cut to the limit",
    'shallowSize(r)': "The object's own bytes",
    'retainedSize(r)': 'The bytes that would be freed with it',
    'length(r)': 'The length of a Java array. For text, use `char_length`',
    'getSize(r)': "A collection's or a map's entries, or an object array's elements that are not null",
    'getType(r)': 'The name of its class',
    'getClass(r)': 'Its class object',
    'getDominator(r)': 'Its immediate dominator, or null',
    'getField(r, name)': 'The same as `r[name]`',
    'getStaticField(r, name)': "A static field of a class object, or of an object's class",
    'getByKey(r, key)': "A map's value for the key with that `toString`",
    'getAddress(r)': 'Its address as a number',
    'getHexAddress(r)': 'Its address as `0x…` text',
    'getReference(address)': 'The object at an address, or null',
    'getId(r)': 'Its number in the index',
    'toLong(text)': 'Parses decimal, `0x` hex or `0` octal',
    'introspect(x)': 'What kind of value this is',
  }),
  ...group('Table', {
    'getValues(r)': '`this`: the elements of a collection or an array, or the values of a map',
    'getMapEntries(r)': '`key`, `value`: the entries of a map',
    'getRetainedSet(r)': '`this`: the object and all that would be freed with it',
    'getOutboundReferences(r)': '`name`, `this`: what it refers to, its class included',
    'getInboundReferences(r)': '`this`: what refers to it',
  }),
  ...group('Collection', {
    'asMap(r)': "A SQL map from each key's `toString` to its value",
    'asMultiSet(r)': "A collection's elements as a SQL array",
    'asArray(r)': 'An object array as a SQL array, nulls included',
    ...Object.fromEntries(
      PRIMITIVE_ARRAYS.map((type) => [`as${type}Array(r)`, `A \`${type.toLowerCase()}[]\` as a SQL array`]),
    ),
  }),
  ...group('Date', {
    'toDateTime(x, zone?)':
      'The timestamp in a `Date`, a `Calendar`, a `java.time` object or epoch milliseconds',
    'toEpochMillis(x)': 'That instant in epoch milliseconds',
    'millisToDateTime(n, zone?)': 'Epoch milliseconds as a timestamp',
    'secondsToDateTime(n, zone?)': 'Epoch seconds as a timestamp',
    'toDuration(x)': 'A `Duration`, or milliseconds, as `1d 2h 3m 4.567s`',
  }),
];

const BY_NAME = new Map(HEAP_FUNCTIONS.map((it) => [it.name.toLowerCase(), it]));

export const heapFunctionNamed = (name: string): HeapFunction | undefined => BY_NAME.get(name.toLowerCase());

export const signatureOf = ({ name, parameters }: HeapFunction): string =>
  `${name}(${parameters.join(', ')})`;
