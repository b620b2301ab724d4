import type { Address, Strength } from '../index/model';
import type { Exposure } from '../investigation/exposure';
import { isRecord } from '../investigation/fields';

/** How much of the heap's values an answer shows. Structure (classes, fields, sizes) always shows. */
export type Visibility = Exposure;

/** Stands for a likely credential, under `masked`. */
export const MASKED = '[masked]';
/** Stands for any value, under `none`. */
export const HIDDEN = '[hidden]';

/** An object as every answer names it. */
export interface Obj {
  /** Lowercase and unpadded: `0x12d368b8`. */
  address: string;
  className: string;
  shallowBytes: number;
  retainedBytes: number;
  /** The start of a string. Absent without the file, and under `none`. */
  text?: string;
  /** A string's whole length, when `text` is only its start. */
  textLength?: number;
  /** What a boxed number, enum, date, thread or the like stands for. Absent when `text` would be. */
  preview?: string;
  /** The class that a `java.lang.Class` object stands for. */
  classObjectOf?: string;
  /** An array's elements. */
  length?: number;
  /** Absent when the object is strongly reachable. */
  strength?: Exclude<Strength, 'strong'>;
}

/** A string is a `char`, a number that JSON cannot hold exactly, `MASKED` or `HIDDEN`. */
export type Value = Obj | null | number | boolean | string;

export const isObj = (value: Value | undefined): value is Obj => typeof value === 'object' && value !== null;

export const formatAddress = (address: Address): string => `0x${address.toString(16)}`;

export function parseAddress(text: string): Address | undefined {
  return /^0x[\da-f]{1,16}$/i.test(text.trim()) ? BigInt(text.trim()) : undefined;
}

/** For the rows of any answer. One that counts objects is about their class, even if it has the class's address. */
export const isObjRow = (value: unknown): value is Obj & Record<string, unknown> =>
  isRecord(value) &&
  typeof value.className === 'string' &&
  parseAddress(String(value.address)) !== undefined &&
  typeof value.objects !== 'number';

/** `HashMap$Node[]` for `java.util.HashMap$Node[]`. */
export const simpleName = (className: string): string => className.slice(className.lastIndexOf('.') + 1);

/** Empty for the default package and for primitive arrays. */
export const packageOf = (className: string): string =>
  className.slice(0, Math.max(0, className.lastIndexOf('.')));
