import { PRIMITIVE_ARRAYS } from '../functions';
import { REFERENCE_TYPE } from './references';

/** In place of an object's number: the value is an array, a map or a row of SQL's own. */
export const NATIVE_VALUE = -2;

export const NOT_A_NUMBER = 'This is a reference to an object, and not text or a number.';

const ELEMENT_TYPES: Record<(typeof PRIMITIVE_ARRAYS)[number], string> = {
  Byte: 'INTEGER',
  Short: 'INTEGER',
  Int: 'INTEGER',
  Long: 'BIGINT',
  Boolean: 'BOOLEAN',
  Char: 'INTEGER',
  Float: 'FLOAT',
  Double: 'DOUBLE',
};

// `typeof` is settled while binding, so these cost nothing for each row. Typed overloads would be neater, but the engine
// cannot choose among them for an aggregate or a correlated column.
const isReference = `typeof(x) = '${REFERENCE_TYPE}'`;
const isTimestamp = `typeof(x) LIKE 'TIMESTAMP%'`;
const isNative = `regexp_matches(typeof(x), '\\]$|^(MAP|STRUCT)')`;
const isFraction = `regexp_matches(typeof(x), '^(FLOAT|DOUBLE|DECIMAL)')`;

const onObject = (name: string) => [`${name}(r)`, `heap$call_${name}(heap$id(r))`];
const givingObject = (name: string) => [`${name}(r)`, `heap$ref(heap$call_${name}(heap$id(r)))`];
const inZone = (name: string, parameter: string, millis: string) => [
  `${name}(${parameter}, zone := 'UTC')`,
  `make_timestamp(heap$call_localMicros(CAST(${millis} AS DOUBLE), CAST(zone AS VARCHAR)))`,
];
/** The argument is read where no column of the macro's own is in scope to capture it. */
const rowsOf = (list: string, columns: string) =>
  `TABLE SELECT ${columns} FROM (SELECT unnest(${list}) AS heap$item)`;
/** A function cannot return a list, so it returns the list's text. */
const listOf = (udf: string, type: string) => `CAST(heap$call_${udf}(heap$id(r)) AS ${type}[])`;
const LABELLED = 'STRUCT(key INTEGER, value INTEGER, ordinality INTEGER)';

/** The dialect's functions in SQL, over those in `reading/heap-calls.ts`. Later ones use earlier ones. */
export function macros(origin: bigint): string[] {
  const definitions = [
    ['ref(n)', `make_timestamp_ns((n + ${origin}) * 1000)`],
    ['id(x)', `COALESCE(TRY_CAST(epoch_us(TRY_CAST(x AS TIMESTAMP)) - ${origin} AS INTEGER), -1)`],
    ['subscripted(x)', `CASE WHEN ${isNative} THEN ${NATIVE_VALUE} ELSE heap$id(x) END`],
    ['refs(list)', 'list_transform(CAST(list AS INTEGER[]), lambda heap$n: heap$ref(heap$n))'],
    ['not_reference(x)', `CASE WHEN ${isReference} THEN error('${NOT_A_NUMBER}') ELSE x END`],
    [
      'truncated(x)',
      `CASE WHEN ${isFraction} THEN CAST(trunc(TRY_CAST(x AS DOUBLE)) AS HUGEINT) ELSE CAST(x AS HUGEINT) END`,
    ],
    ['now()', 'make_timestamp(epoch_us(now()))'],
    [
      'toString(x)',
      `CASE WHEN ${isReference} THEN heap$call_toString(heap$id(x))
        WHEN ${isTimestamp} THEN COALESCE(heap$call_toString(heap$id(x)), CAST(x AS VARCHAR))
        ELSE CAST(x AS VARCHAR) END`,
    ],
    ...[
      'getId',
      'getAddress',
      'getHexAddress',
      'getType',
      'shallowSize',
      'retainedSize',
      'length',
      'getSize',
    ].map((name) => onObject(name)),
    ...['getClass', 'getDominator'].map(givingObject),
    [
      'getStringContent(r, most := 2147483647)',
      'heap$call_getStringContent(heap$id(r), CAST(most AS DOUBLE))',
    ],
    ['getByKey(r, key)', 'heap$ref(heap$call_getByKey(heap$id(r), heap$toString(key)))'],
    ['getReference(address)', 'heap$ref(heap$call_getReference(CAST(address AS VARCHAR)))'],
    ['toLong(text)', 'heap$call_toLong(heap$toString(text))'],
    [
      'introspect(x)',
      `CASE WHEN ${isReference} THEN 'HeapReference: ' WHEN ${isNative} THEN 'Collection: ' ELSE 'Primitive type: ' END
        || COALESCE(heap$toString(x), 'null')`,
    ],

    ['asArray(r)', 'heap$refs(heap$call_slots(heap$id(r)))'],
    ['asMultiSet(r)', 'heap$refs(heap$call_values(heap$id(r)))'],
    ...PRIMITIVE_ARRAYS.map((type) => {
      const list = `CAST(heap$call_primitives(heap$id(r), '${type.toLowerCase()}') AS ${ELEMENT_TYPES[type]}[])`;
      return [
        `as${type}Array(r)`,
        type === 'Char' ? `list_transform(${list}, lambda heap$n: chr(heap$n))` : list,
      ];
    }),
    [
      'asMap(r)',
      `map_from_entries(list_transform(${listOf('distinctLabels', 'INTEGER[]')},
        lambda heap$n: {'key': heap$call_name(heap$n[1]), 'value': heap$ref(heap$n[2])}))`,
    ],
    [
      'labelled_entries(r)',
      rowsOf(
        listOf('labels', LABELLED),
        'heap$call_name(heap$item.key) AS key, heap$ref(heap$item.value) AS value, heap$item.ordinality AS ordinality',
      ),
    ],
    ['getValues(r)', rowsOf(listOf('values', 'INTEGER'), 'heap$ref(heap$item) AS this')],
    [
      'getMapEntries(r)',
      rowsOf(
        listOf('entries', 'INTEGER[]'),
        'heap$ref(heap$item[1]) AS key, heap$ref(heap$item[2]) AS value',
      ),
    ],
    [
      'getOutboundReferences(r)',
      rowsOf(
        listOf('outbound', 'INTEGER[]'),
        'heap$call_name(heap$item[1]) AS name, heap$ref(heap$item[2]) AS this',
      ),
    ],
    ['getInboundReferences(r)', rowsOf(listOf('inbound', 'INTEGER'), 'heap$ref(heap$item) AS this')],
    [
      'getRetainedSet(r)',
      rowsOf(
        'range(heap$call_rank(heap$id(r)), heap$call_rankAfter(heap$id(r)))',
        'heap$ref(heap$call_ranked(CAST(heap$item AS INTEGER))) AS this',
      ),
    ],

    [
      'toEpochMillis(x)',
      `CASE WHEN ${isReference} THEN heap$call_toEpochMillis(heap$id(x))
        WHEN ${isTimestamp} OR typeof(x) = 'DATE' THEN epoch_ms(TRY_CAST(x AS TIMESTAMP))
        ELSE TRY_CAST(x AS BIGINT) END`,
    ],
    inZone('toDateTime', 'x', 'heap$toEpochMillis(x)'),
    inZone('millisToDateTime', 'n', 'n'),
    inZone('secondsToDateTime', 'n', 'CAST(n AS DOUBLE) * 1000'),
    [
      'toDuration(x)',
      `CASE WHEN ${isReference} THEN heap$call_durationOf(heap$id(x))
        ELSE heap$call_duration(CAST(TRY_CAST(x AS BIGINT) AS VARCHAR)) END`,
    ],
  ];
  return definitions.map(([signature, body]) => `CREATE MACRO heap$${signature} AS ${body}`);
}
