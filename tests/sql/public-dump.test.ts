import { readFileSync } from 'node:fs';
import { beforeAll, describe, expect, test } from 'vitest';
import { EXAMPLES } from '../../src/sql/reference';
import { hasPublicDumps, publicDump, SAMPLE } from '../support/files';
import { openHeap } from '../support/open-dump';
import { querying } from './querying';

describe.skipIf(!hasPublicDumps)("the Calcite plugin's own cases", () => {
  const cases = hasPublicDumps ? JSON.parse(readFileSync(publicDump('jvm/sql-cases.json'), 'utf8')) : [];
  let sql;
  beforeAll(async () => {
    sql = await querying(openHeap(publicDump('jvm/mvn1m_jdk18.hprof'), { accounting: 'mat' }));
  });

  test.each(cases)('$sql', async ({ sql: query, rows, rowCount }) => {
    const found = await sql.rows(query, 'masked');
    if (rows) expect(found).toEqual(rows);
    else expect(found).toHaveLength(rowCount);
  });
});

describe('on the sample', () => {
  let sql;
  beforeAll(async () => void (sql = await querying(openHeap(SAMPLE))));

  test.each(EXAMPLES)('the example "$title" gives rows', async ({ sql: query }) => {
    const { rows, warnings } = await sql.page(query);
    expect(rows.length).toBeGreaterThan(0);
    expect(warnings).toEqual([]);
  });

  test.each([
    ['SELECT DISTINCT OBJECTS classof(s) FROM "java\\.lang\\.S.*" s', 'regexp_full_match(getType(s.this)'],
    [
      'SELECT t, t.value, inbounds(t).@length FROM java.lang.String t WHERE t.@retainedHeapSize > 50',
      'getInboundReferences(t.this)',
    ],
    ['SELECT * FROM OBJECTS (SELECT t, t.value FROM java.lang.String t)', "t.this['value']"],
    ['SELECT toString(s) FROM java.lang.String s WHERE toString(s) LIKE "java.*"', "'java.*'"],
    ['SELECT * FROM INSTANCEOF java.lang.Thread t WHERE t.name != null', 'instanceof.java.lang.Thread'],
    ['SELECT AS RETAINED SET * FROM shop.Session', 'getRetainedSet(t.this)'],
  ])('OQL gets a query that runs: %s', async (oql, part) => {
    const [lead, translation] = (await sql.problem(oql)).message.split('\n');
    expect(lead).toContain('OQL');
    expect(translation).toContain(part);
    expect((await sql.rows(translation)).length).toBeGreaterThan(0);
  });
});
