import { normalAddress } from './place';

/** A test for each field of a record, since records arrive from files too. */
export type FieldChecks<Fields> = { [Name in keyof Fields]-?: (value: unknown) => boolean };

export const isText = (value: unknown): value is string => typeof value === 'string';

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export const isFlag = (value: unknown): boolean => typeof value === 'boolean';

export const isAddress = (value: unknown): boolean => isText(value) && normalAddress(value) === value;

export const optional = (check: (value: unknown) => boolean) => (value: unknown) =>
  value === undefined || check(value);

export const listOf = (check: (value: unknown) => boolean) => (value: unknown) =>
  Array.isArray(value) && value.every(check);

/** The first that fails its test. */
export function faultyField<Fields>(record: object, checks: FieldChecks<Fields>): string | undefined {
  const values: Record<string, unknown> = { ...record };
  return Object.keys(checks).find((name) => !checks[name as keyof Fields](values[name]));
}
