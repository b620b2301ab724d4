/** Reads a number at the end of a path. NaN when it is missing or withheld, which carries through to the result. */
export type ReadNumber = (path: string) => number;

function ofDate(read: ReadNumber): number {
  // A deprecated setter leaves the time stale, and says so in `cdate`.
  if (read('cdate.normalized') === 0) return NaN;
  const millis = read('fastTime');
  // Android had a Date of its own up to API 23.
  return Number.isNaN(millis) ? read('milliseconds') : millis;
}

/** The instant in each class that counts milliseconds from the epoch, or in a subclass. */
export const EPOCH_MILLIS: Record<string, (read: ReadNumber) => number> = {
  'java.util.Date': ofDate,
  'java.sql.Timestamp': (read) => ofDate(read) + Math.floor(read('nanos') / 1e6),
  'java.util.Calendar': (read) => (read('isTimeSet') ? read('time') : NaN),
};
