import { isRefusal } from '../../src/heap/refusal';
import { Statement } from '../../src/sql/dialect/translate';
import { HEAP_FUNCTIONS } from '../../src/sql/functions';
import { EXAMPLES } from '../../src/sql/reference';
import { querying } from '../sql/querying';
import { openHeap } from '../support/open-dump';
import { fuzz, type Random, refusedIf } from './fuzz';
import { confuse, survey } from './mangle-hprof';
import { mangleText } from './mangle-text';
import { SMALL_HEAPS } from './small-heaps';

const QUERIES = [
  // A recursive query that loses its condition is meant never to end. Only a timeout or Cancel stops it.
  ...EXAMPLES.map(({ sql }) => sql).filter((sql) => !sql.includes('RECURSIVE')),
  `SELECT s.this['buffer.[1]'], "user" || '!', getSize(this) FROM instanceof."app.Session" s ORDER BY id DESC LIMIT 2`,
  'WITH a AS (SELECT this, size FROM java.util.LinkedList) SELECT e.* FROM a, TABLE(getValues(a.this)) e -- all',
  'SELECT COUNT(*), SUM(length(this)) FROM byte[] WHERE getAddress(this) > 0x10 /* some */ UNION SELECT 1, 2;',
];
const WORDS = [
  ...'SELECT FROM WHERE JOIN ON AS WITH UNION LATERAL TABLE( CAST( CASE END OVER( this instanceof. NULL'
    .split(' ')
    .map((word) => ` ${word} `),
  ...HEAP_FUNCTIONS.map(({ name }) => ` ${name}(`),
  ...['/*', '--', '$$', "['", '[]', '.*', '::', '(SELECT ', 'heap$'],
];
const CALLS = HEAP_FUNCTIONS.map(({ name }) => `${name}(`);
const ARGUMENTS = ['this', 'NULL', '-1', '1e300', "''", "'0x'", '[1]', "this['size']", 'this, this', ''];

/** Broken anywhere, or still a query, with another function or argument in one call. */
function mangledQuery(random: Random) {
  const { pick, chance } = random;
  if (chance(0.5)) return mangleText(pick(QUERIES), random, WORDS);
  return pick(QUERIES).replace(
    /(\w+\()([\w.]+)\)/g,
    (_, call, argument) => `${chance(0.4) ? pick(CALLS) : call}${chance(0.3) ? pick(ARGUMENTS) : argument})`,
  );
}

const heap = await openHeap(SMALL_HEAPS[1]);
const engine = await querying(heap);

fuzz('the SQL rewriter', { runs: 1000, endings: ['refused', 'rewritten'] }, (random) => {
  const rewrite = async () => new Statement(heap, new Map(), mangledQuery(random)).translate();
  return rewrite().then(() => 'rewritten', refusedIf(isRefusal));
});

fuzz('SQL, through the engine', { runs: 100, endings: ['refused', 'answered'] }, (random) =>
  engine.page(mangledQuery(random)).then(() => 'answered', refusedIf(isRefusal)),
);

fuzz('SQL, on damaged dumps', { runs: 1, endings: ['answered'] }, async (random) => {
  const { page } = await querying(openHeap(confuse(survey(random.pick(SMALL_HEAPS)), random, 40)));
  for (const sql of QUERIES) await page(sql).catch(refusedIf(isRefusal));
  return 'answered';
});
