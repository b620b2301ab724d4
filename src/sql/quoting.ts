export const quoteName = (name: string): string => `"${name.replaceAll('"', '""')}"`;

export const quoteText = (text: string): string => `'${text.replaceAll("'", "''")}'`;

export const words = (list: string): ReadonlySet<string> => new Set(list.trim().split(/\s+/));

/** The words that give a query its form. Bare, they never name a column. */
export const SYNTAX_WORDS = words(`
  ALL AND ANY ARRAY AS ASC ASYMMETRIC AT BETWEEN BOTH BY CASE CAST COLLATE CROSS DESC DISTINCT ELSE END EXCEPT
  EXISTS FALSE FETCH FOR FROM FULL GROUP HAVING ILIKE IN INNER INTERSECT INTO IS JOIN LATERAL LEADING LEFT LIKE LIMIT
  NATURAL NOT NULL OFFSET ON ONLY OR ORDER OUTER QUALIFY RIGHT SELECT SIMILAR SOME SYMMETRIC TABLE THEN TO TRAILING
  TRUE UNION USING VALUES WHEN WHERE WINDOW WITH`);

/** A column's name as a person would type it. */
export function columnInSql(name: string): string {
  return /^[A-Za-z_][\w$]*$/.test(name) && !SYNTAX_WORDS.has(name.toUpperCase()) ? name : quoteName(name);
}

/** A class's table as a person would type it. */
export function tableInSql(className: string, subclasses = false): string {
  const bare = /^[A-Za-z_]\w*(?:\.[A-Za-z_]\w*)+$/.test(className) && !className.startsWith('instanceof.');
  return (subclasses ? 'instanceof.' : '') + (bare ? className : quoteName(className));
}
