import { beforeAll, describe, expect, test } from 'vitest';
import { HprofBuilder } from '../support/hprof-builder';
import { openHeap } from '../support/open-dump';
import { seededRandom } from '../support/random';
import { querying } from './querying';

const dump = new HprofBuilder();
const text = (value: string) => dump.string(value);
const box = (type: string, value) => dump.instance(type, { value });
dump.class('app.Base', { fields: { id: 'int', label: 'object' }, statics: { LIMIT: 2n ** 62n + 1n } });
dump.class('app.Child', { extends: 'app.Base', fields: { label: 'long' } });
dump.class('app.Odd', {
  fields: { a: 'int', A: 'int', pivot: 'int', Name: 'int', c: 'char', f: 'float', big: 'long' },
});
dump.class('app.Visit', { fields: { at: 'long', end: 'int', order: 'int' } });
dump.class('java.util.Map');
dump.class('java.util.AbstractMap');
const [ada, zoe] = [text('adé'), text('顧客')];
const second = dump.instance('app.Base', { id: 2, label: zoe });
const holder = dump.instance('app.Holder', {
  bases: dump.arrayList([dump.instance('app.Base', { id: 1, label: ada }), second]),
  slots: dump.array([null, second], 'app.Base'),
  byName: dump.hashMap({ ada, zoe }),
  longs: dump.primitives('long', [2n ** 63n - 1n, -1n]),
  floats: dump.primitives('float', [0.1, NaN]),
  chars: dump.primitives('char', [104, 105]),
  child: dump.instance('app.Child', { id: 3, label: 9n }),
  odd: dump.instance('app.Odd', { a: 1, A: 2, pivot: 3, Name: 4, c: 120, f: 0.1, big: -(2n ** 63n) }),
  boxes: dump.arrayList([
    box('app.IntBox', 7),
    box('app.LongBox', 2n ** 60n),
    box('app.TextBox', text('seven')),
  ]),
  when: dump.instance('java.time.Instant', { seconds: 1_700_000_000n, nanos: 250_000_000 }),
  androidDate: dump.instance('java.util.Date', { milliseconds: 86_400_000n }),
  span: dump.instance('java.time.Duration', { seconds: 93_784n, nanos: 567_000_000 }),
});
dump.root(holder);
dump.instance('app.Base', { id: 99, label: null });

let sql;
beforeAll(async () => void (sql = await querying(openHeap(dump))));

const H = 'FROM app.Holder h';

test.each([
  // Tables
  ['SELECT id FROM app.Base ORDER BY id', [[1], [2]]],
  [
    'SELECT id, toString(label) FROM instanceof."app.Base" ORDER BY id DESC LIMIT 2',
    [
      [3, null],
      [2, '顧客'],
    ],
  ],
  ['SELECT label FROM app.Child', [[9]]],
  ['SELECT COUNT(*) FROM long[]', [[1]]],
  ['select Base.id from app.Base order by 1 fetch first 1 rows only;', [[1]]],
  // Names that the engine would confuse or refuse
  [
    'SELECT a, A, o."A", pivot, Name, c, f, big FROM app.Odd o',
    [[1, 2, 2, 3, 4, 'x', 0.1, '-9223372036854775808']],
  ],
  ['SELECT x, X FROM (SELECT 1 x, 2 X) t', [[1, 2]]],
  // Subscripts
  [
    `SELECT slots[0], slots[1]['id'], h.this['slots.[1].label'], slots[2], odd['A'] ${H}`,
    [[null, 2, '顧客', null, 2]],
  ],
  [
    `SELECT longs[0], longs[0] - 1, chars[1], floats[0] ${H}`,
    [['9223372036854775807', '9223372036854775806', 'i', 0.1]],
  ],
  [
    `SELECT b.this['value'] ${H}, TABLE(getValues(h.boxes)) b ORDER BY 1`,
    [['1152921504606846976'], ['7'], ['seven']],
  ],
  [`SELECT SUM(b.this['value']) ${H}, TABLE(getValues(h.boxes)) b`, [['1152921504606846983']]],
  [`SELECT this['name'] FROM java.lang.Class WHERE this['name'] LIKE 'app.O%'`, [['app.Odd']]],
  [
    `SELECT b.this['id'] + 1, COUNT(*) FROM app.Base b GROUP BY this['id'] + 1 ORDER BY 1`,
    [
      [2, 1],
      [3, 1],
    ],
  ],
  [`SELECT getField(odd, n) ${H}, (VALUES ('a'), ('A')) v(n) ORDER BY 1`, [[1], [2]]],
  [
    `SELECT list[2], map['zoe'], CARDINALITY(map) FROM (SELECT asLongArray(longs) list, asMap(byName) map ${H})`,
    [[-1, '顧客', 2]],
  ],
  [`SELECT getStaticField(child, 'LIMIT') ${H}`, [['4611686018427387905']]],
  [
    `SELECT this['@class']['name'], toString(this['label']), COUNT(*) FROM app.Base GROUP BY this['@class'], this['label'] ORDER BY 2`,
    [
      ['app.Base', 'adé', 1],
      ['app.Base', '顧客', 1],
    ],
  ],
  // References as text
  ["SELECT LISTAGG(label, '+') WITHIN GROUP (ORDER BY id DESC) FROM app.Base", [['顧客+adé']]],
  [
    "SELECT label || '!', CAST(label AS VARCHAR), concat(label, id) FROM app.Base WHERE label LIKE 'a%'",
    [['adé!', 'adé', 'adé1']],
  ],
  ["SELECT LISTAGG(label, '+' ORDER BY id) FROM app.Base", [['adé+顧客']]],
  ["SELECT {'l': label} FROM app.Base WHERE id = 1", [["{'l': adé}"]]],
  [
    'SELECT arg_max(label, id), toString(arg_max(label, id)), toString(MAX(label)) FROM app.Base',
    [['顧客', '顧客', '顧客']],
  ],
  // Scalar functions
  [
    "SELECT getId(NULL), getAddress(5), shallowSize('x'), length(NULL), getSize(TRUE), getType(NULL), getStringContent(1, 1)",
    [[-1, -1, -1, -1, -1, '', '']],
  ],
  [
    `SELECT getHexAddress(this), getReference('${holder.hex}') = this, getReference(getAddress(this)) = this, getAddress(this) = ${holder.hex} ${H}`,
    [[holder.hex, true, true, true]],
  ],
  [
    `SELECT getSize(slots), length(slots), getSize(byName), getDominator(odd) = this, getDominator(this) ${H}`,
    [[1, 2, 2, true, null]],
  ],
  ['SELECT getStringContent(label, 1) FROM app.Base ORDER BY id', [['a'], ['顧']]],
  [
    "SELECT toLong('-0x10'), toLong('010'), toLong('9223372036854775807'), toString(1.5), introspect(1)",
    [[-16, 8, '9223372036854775807', '1.5', 'Primitive type: 1']],
  ],
  [
    "SELECT 7 / 2, -7 / 2, CAST(1.9 AS INT), 'a.c' SIMILAR TO 'a.%', 'abc' SIMILAR TO 'a.%', current_date > DATE '2020-01-01'",
    [[3, -3, 1, true, false, true]],
  ],
  ['SELECT 12345678901234567890.25, 0.10, 1e300', [['12345678901234567890.25', 0.1, 1e300]]],
  // Table and collection functions
  [
    `SELECT e.key, e.value ${H} CROSS APPLY TABLE(getMapEntries(h.byName)) e ORDER BY toString(e.key)`,
    [
      ['ada', 'adé'],
      ['zoe', '顧客'],
    ],
  ],
  [
    `SELECT k, v ${H}, UNNEST(asMap(h.byName)) e(k, v) ORDER BY k`,
    [
      ['ada', 'adé'],
      ['zoe', '顧客'],
    ],
  ],
  [`SELECT h.odd['a'], v.this ${H} OUTER APPLY TABLE(getValues(h.odd)) v`, [[1, null]]],
  [`SELECT r.name ${H}, LATERAL TABLE(getOutboundReferences(h.slots)) r ORDER BY 1`, [['<class>'], ['[1]']]],
  [
    'SELECT id, (SELECT COUNT(*) FROM TABLE(getInboundReferences(b.this))) FROM app.Base b ORDER BY id',
    [
      [1, 1],
      [2, 2],
    ],
  ],
  [
    `SELECT SUM(shallowSize(r.this)) = MAX(retainedSize(h.this)) ${H}, LATERAL TABLE(getRetainedSet(h.this)) r`,
    [[true]],
  ],
  [
    `SELECT asCharArray(chars), asFloatArray(floats), asIntArray(chars), CARDINALITY(asMultiSet(bases)), asArray(slots)[1] ${H}`,
    [[['h', 'i'], [0.1, 'NaN'], null, 2, null]],
  ],
  [`SELECT n ${H}, UNNEST(asLongArray(h.longs)) n ORDER BY n`, [[-1], ['9223372036854775807']]],
  [
    'WITH RECURSIVE n(i) AS (VALUES (1) UNION ALL SELECT i + 1 FROM n WHERE i < 3) SELECT SUM(i) OVER (ORDER BY i) total FROM n MINUS SELECT 3 ORDER BY 1',
    [[1], [6]],
  ],
  // Dates
  [`SELECT toDateTime(androidDate) ${H}`, [['1970-01-02 00:00:00']]],
  [
    `SELECT toDateTime("when"), toEpochMillis("when"), toDateTime("when", 'Asia/Tokyo'), toDuration(span), toDateTime(odd) ${H}`,
    [['2023-11-14 22:13:20.25', 1_700_000_000_250, '2023-11-15 07:13:20.25', '1d 2h 3m 4.567s', null]],
  ],
  [
    'SELECT millisToDateTime(1000), EXTRACT(YEAR FROM secondsToDateTime(86400 * 366)), toDuration(-61000), millisToDateTime(9223372036854775807)',
    [['1970-01-01 00:00:01', 1971, '-1m 1s', null]],
  ],
])('%s', async (query, rows) => {
  expect(await sql.rows(query)).toEqual(rows);
});

test('a computed column is named as it was typed', async () => {
  const { columns, kinds } = await sql.page(
    `SELECT h.this, this['odd'], COUNT(*) OVER (), 'a' value, h.this ${H}`,
  );
  expect(columns).toEqual(['this', "this['odd']", 'COUNT(*) OVER ()', 'value', 'this']);
  expect(kinds).toEqual(['object', 'object', 'number', 'text', 'object']);
});

test.each([
  ['SELECT * FROM instanceof."java.util.Map"', 'instanceof.java.util.AbstractMap'],
  ["SELECT this['lable'] FROM app.Base", "Did you mean 'label'?"],
  [`SELECT SUM(b.this['value']) ${H}, TABLE(getValues(h.boxes)) b`, 'reads as null'],
  ['SELECT length(toString(label)) FROM app.Base', 'char_length'],
])('%s warns', async (query, warning) => {
  expect((await sql.page(query)).warnings).toEqual([expect.stringContaining(warning)]);
});

describe('an error names its cause and its place', () => {
  test.each([
    ['SELECT * FROM app.Bsae', 'Did you mean app.Base?', 'app.Bsae'],
    ['SELECT * FROM instanceof.Holder', 'Did you mean instanceof.app.Holder?', 'instanceof.Holder'],
    ["SELECT '顧客', lable FROM app.Base", 'Did you mean label?', 'lable'],
    ['SELECT b.ID FROM app.Base b', 'Did you mean id?', 'b.ID'],
    ['SELECT retainedSze(this) FROM app.Base', 'Did you mean retainedSize?', 'retainedSze'],
    ["SELECT '顧客😀', id FROM app.Base WHERE id = = 2", 'Syntax error', '='],
    ["SELECT 'open", 'never closed', "'open"],
    ["SELECT this['@shalow'] FROM app.Base", "Did you mean '@shallow'?", "'@shalow'"],
    ['SELECT shallowSize(this, 1) FROM app.Base', 'shallowSize(r)', 'shallowSize'],
    ['SELECT this + 1 FROM app.Base', 'toString(x)', '+'],
  ])('%s', async (query, cause, at) => {
    expect(await sql.problem(query)).toEqual({ message: expect.stringContaining(cause), at });
  });

  test.each([
    ['SELECT at FROM app.Visit', 'at'],
    ['SELECT this, at FROM app.Visit', 'at'],
    ['SELECT max(at) FROM app.Visit', 'at'],
    ['SELECT this FROM app.Visit ORDER BY at', 'at'],
    ['select this from app.Visit where end > 1', 'end'],
    ['select order from app.Visit', 'order'],
    ['select this from app.Visit order by 1 = = 1', undefined],
  ])('a field that is a keyword gets advice: %s', async (query, field) => {
    const { message } = await sql.problem(query);
    expect(/takes quotes: "(\w+)"/.exec(message)?.[1], message).toBe(field);
  });

  test.each([
    "label = 'ada'",
    "label = '2024-01-01'",
    'label = 5',
    'COALESCE(label, 0) IS NULL',
    'CAST(label AS INT) > 0',
    '(SELECT MEDIAN(this) FROM app.Base) IS NULL',
  ])('a reference is no text or number: %s', async (condition) => {
    expect((await sql.problem(`SELECT id FROM app.Base WHERE ${condition}`)).message).toContain(
      'toString(x)',
    );
  });
});

test.each([
  ['CREATE TABLE t AS SELECT 1', 'read-only'],
  ["SET memory_limit = '4GB'", 'read-only'],
  ["COPY (SELECT 1) TO 'out.csv'", 'read-only'],
  ['WITH t AS (SELECT 1) DELETE FROM t', 'read-only'],
  ['EXPLAIN ANALYZE SELECT 1', 'read-only'],
  ['SELECT 1; SELECT 2', 'One query'],
  ['SELECT 1) UNION (SELECT 2', 'closes nothing'],
  ["SELECT * FROM 'notes.csv'", 'files cannot be read'],
  ["SELECT * FROM (app.Base JOIN read_text('notes.txt') ON TRUE)", 'no table function'],
  ['SELECT (SELECT COUNT(*) FROM duckdb_settings())', 'no table function'],
  ['SELECT * FROM information_schema.tables', 'no such table'],
  ['SELECT (SHOW TABLES)', 'not allowed'],
  ['SELECT 1 UNION TABLE duckdb_tables', 'not allowed'],
  ["SELECT current_setting('memory_limit')", 'not available'],
  ['SELECT heap$ref(1)', 'not available'],
  ["SELECT json_valid('1')", 'no function'],
  [`SELECT ${'('.repeat(5000)}1`, 'nest'],
])('only one query of the heap runs: %s', async (query, cause) => {
  expect((await sql.problem(query)).message).toContain(cause);
});

test('a plan names the tables, and EXPLAIN PLAN FOR gives it as rows', async () => {
  const query = 'SELECT b.id FROM app.Base b JOIN java.lang.String s ON s.this = b.label';
  const plan = await sql.runner.explain(query, 'all');
  expect(plan).toMatch(/HASH_JOIN[^]*app\.Base/);
  expect(plan).not.toContain('heap$');
  expect((await sql.rows(`explain plan for ${query}`)).flat().join('\n')).toBe(plan);
});

test('a mangled query ends in rows or a refusal', async () => {
  const random = seededRandom(7);
  const parts =
    `SELECT h . this [ 'slots' ] [ 1 ] x , CAST ( toString ( e . key ) || 'a' AS VARCHAR ) , CASE WHEN 1 = 1 THEN getSize ( bases ) END
    FROM app . Holder h OUTER APPLY TABLE ( getMapEntries ( h . byName ) ) e ( key , v ) , UNNEST ( asMap ( byName ) ) m ORDER BY 1`.split(
      /\s+/,
    );
  const place = () => random.below(parts.length);
  for (let run = 0; run < 400; run++) {
    const mangled = parts.toSpliced(place(), random.below(4), ...(run % 2 ? [parts[place()]] : [])).join(' ');
    const outcome = await sql.page(mangled).catch((error) => error);
    if (outcome instanceof Error) expect(outcome.name, `${mangled}\n${outcome.stack}`).toBe('Refusal');
  }
});
