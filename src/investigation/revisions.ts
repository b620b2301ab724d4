import type { StoredRecord } from '../storage/record-store';
import { isText, listOf, type FieldChecks } from './fields';

/** A record that takes the place of those its author had seen. */
export interface Revision {
  replaces: string[];
}

/**
 * The records that nothing has replaced. No clock decides: two edits that did not see each other both stand,
 * until someone who sees both replaces both.
 */
export function standing<R extends StoredRecord & Revision>(records: R[]): R[] {
  const replaced = new Set(records.flatMap((record) => record.replaces));
  return records.filter((record) => !replaced.has(record.id));
}

export const REVISION: FieldChecks<Revision> = { replaces: listOf(isText) };
