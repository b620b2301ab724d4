import { HEAP_FUNCTIONS, signatureOf, type HeapFunction } from './functions';

export interface Example {
  title: string;
  sql: string;
}

/** Each runs on any JVM's dump, and a test runs them all. */
export const EXAMPLES: Example[] = [
  {
    title: 'The most common strings',
    sql: `SELECT toString(this) AS text, COUNT(*) AS copies, SUM(retainedSize(this)) AS bytes
FROM java.lang.String
GROUP BY toString(this)
ORDER BY copies DESC
LIMIT 20`,
  },
  {
    title: 'The largest maps, and what holds them',
    sql: `SELECT this, getSize(this) AS entries, retainedSize(this) AS bytes, getDominator(this) AS holder
FROM instanceof.java.util.AbstractMap
ORDER BY bytes DESC
LIMIT 20`,
  },
  {
    title: 'Lists with the most unused room',
    sql: `SELECT this, size, length(elementData) AS capacity
FROM java.util.ArrayList
ORDER BY capacity - size DESC
LIMIT 20`,
  },
  {
    title: 'What the entries of small maps hold',
    sql: `SELECT m.this, e.key, e.value, e.value['@className'] AS type
FROM java.util.HashMap m, LATERAL TABLE(getMapEntries(m.this)) e
WHERE m.size < 10
LIMIT 100`,
  },
  {
    title: 'Thread groups and their parents, joined by reference',
    sql: `SELECT toString(g.name) AS parent, child.this AS "group"
FROM java.lang.ThreadGroup g JOIN java.lang.ThreadGroup child ON child.parent = g.this`,
  },
  {
    title: 'What the locals of each stack frame retain',
    sql: `SELECT f.thread, f.text, SUM(retainedSize(l.object)) AS bytes
FROM native.ThreadStackFrames f, UNNEST(f.objects) l(object)
GROUP BY f.thread, f.depth, f.text
ORDER BY bytes DESC`,
  },
  {
    title: 'Classes by loader',
    sql: `SELECT "@classLoader" AS loader, COUNT(*) AS classes
FROM java.lang.Class
GROUP BY "@classLoader"
ORDER BY classes DESC`,
  },
  {
    title: 'What the largest class retains, by type',
    sql: `WITH largest AS (SELECT this FROM java.lang.Class ORDER BY retainedSize(this) DESC LIMIT 1)
SELECT getType(r.this) AS type, COUNT(*) AS objects, SUM(shallowSize(r.this)) AS bytes
FROM largest, LATERAL TABLE(getRetainedSet(largest.this)) r
GROUP BY getType(r.this)
ORDER BY bytes DESC`,
  },
  {
    title: 'The dominators above the longest byte array',
    sql: `WITH RECURSIVE above(step, object) AS (
  (SELECT 0, this FROM "byte[]" ORDER BY length(this) DESC LIMIT 1)
  UNION ALL
  SELECT step + 1, getDominator(object) FROM above WHERE getDominator(object) IS NOT NULL
)
SELECT step, object, retainedSize(object) AS bytes FROM above ORDER BY step`,
  },
];

const BASICS = `One read-only SELECT, in the dialect of the MAT Calcite plugin, run by DuckDB: joins, grouping, subqueries, windows, \`WITH RECURSIVE\`, \`LIMIT\`/\`OFFSET\` and \`EXPLAIN PLAN FOR\`. Names are case-sensitive and take double quotes; text takes single quotes. Integer division truncates. Nulls sort last when ascending.

## Tables

They list reachable objects.

- \`java.util.HashMap\`, \`"java.util.HashMap$Node"\`, \`"long[]"\`: instances of exactly that class.
- \`instanceof.java.util.AbstractMap\`: with subclasses. A dump does not record interfaces.
- \`native.ThreadStackFrames\`: \`thread\`, \`depth\` (0 is the top), \`text\`, \`objects\` (locals, for \`UNNEST\`).

The columns are \`this\`, \`"@class"\` and every instance field. \`java.lang.Class\` adds \`name\`, \`"@super"\` and \`"@classLoader"\`.

## References

They compare by identity and sort by address. To compare one with text, use \`toString(r)\`.

- \`r['field']\` reads a field, \`r['a.b']\` follows a path, and \`r[0]\` indexes a Java array from 0. A null or a missing field gives null.
- Virtual keys: \`@shallow\`, \`@retained\`, \`@class\`, \`@className\`. A class object also has \`name\`, \`@super\`, \`@classLoader\` and its statics.`;

const NOTES: Record<HeapFunction['group'], string> = {
  Scalar: 'Given null or no reference, ids, addresses, sizes and lengths are -1, and `getType` is empty.',
  Table:
    'Call them in FROM, with `LATERAL TABLE(f(x)) alias`, `CROSS APPLY TABLE(…)` or `OUTER APPLY TABLE(…)`.',
  Collection:
    'SQL arrays index from 1. Use `CARDINALITY(…)`, or `UNNEST(…) [WITH ORDINALITY] alias(a, b)` in FROM.',
  Date: "Times are in UTC unless a zone is given, such as `'Europe/Madrid'` or `'+02:00'`.",
};

/** The dialect in markdown, without the examples. */
export const REFERENCE = [
  BASICS,
  ...Object.entries(NOTES).map(([group, note]) => {
    const lines = HEAP_FUNCTIONS.filter((it) => it.group === group).map(
      (it) => `- \`${signatureOf(it)}\`: ${it.summary}.`,
    );
    return `## ${group} functions\n\n${note}\n\n${lines.join('\n')}`;
  }),
].join('\n\n');
