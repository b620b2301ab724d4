import type { Obj } from '../heap/obj';
import { quoteText, tableInSql } from './quoting';

const SIZES = 'shallowSize(this) AS shallow, retainedSize(this) AS retained';

export function queryForClass(className: string, subclasses = false): string {
  return `SELECT *, retainedSize(this) AS retained\nFROM ${tableInSql(className, subclasses)}\nLIMIT 1000`;
}

export function queryForClasses(classNames: string[]): string {
  if (classNames.length === 1) return queryForClass(classNames[0]);
  const selects = classNames.map((name) => `SELECT this, ${SIZES} FROM ${tableInSql(name)}`);
  return `${selects.join('\nUNION ALL\n')}\nORDER BY retained DESC\nLIMIT 1000`;
}

/** With their fields, if one table has them all. */
export function queryForObjects(objects: Pick<Obj, 'address' | 'className' | 'strength'>[]): string {
  const addresses = [...new Set(objects.map(({ address }) => quoteText(address)))];
  const [{ className }] = objects;
  if (objects.every((obj) => obj.className === className && obj.strength !== 'unreachable')) {
    const references = addresses.map((address) => `getReference(${address})`).join(',\n  ');
    return `SELECT *\nFROM ${tableInSql(className)}\nWHERE this IN (${references})`;
  }
  const rows = addresses.map((address) => `(getReference(${address}))`).join(',\n  ');
  return `SELECT this, ${SIZES}\nFROM (VALUES ${rows}) chosen(this)`;
}

const histogramWhere = (condition: string) =>
  `SELECT getType(this) AS type, COUNT(*) AS objects, SUM(shallowSize(this)) AS bytes
FROM instanceof.java.lang.Object
WHERE "@class" IN (SELECT this FROM java.lang.Class WHERE ${condition})
GROUP BY getType(this)
ORDER BY bytes DESC`;

export const queryForPackages = (packages: string[]): string =>
  histogramWhere(`regexp_replace(name, '[.]?[^.]*$', '') IN (${packages.map(quoteText).join(', ')})`);

export const queryForLoaders = (loaders: Pick<Obj, 'address'>[]): string =>
  histogramWhere(
    `getHexAddress("@classLoader") IN (${loaders.map(({ address }) => quoteText(address)).join(', ')})`,
  );
