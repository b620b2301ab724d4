import { normalAddress } from '../../investigation/place';

/** Something in a model's prose that a tool result should bear out. */
export type Claim = { at: number; text: string } & (
  | { kind: 'address'; address: string }
  /** `ranges` holds every amount that rounds to what was written. A figure has no unit, and may be a count. */
  | { kind: 'size' | 'figure'; ranges: [least: number, most: number][] }
);

const NUMBER = String.raw`\d{1,3}(?:[,\u202f\u2009]\d{3}){1,6}(?:\.\d{1,9})?|\d{1,20}(?:[.,]\d{1,9})?`;
const UNIT = String.raw`[kmgt]i?b|(?:kilo|mega|giga|tera|kibi|mebi|gibi)?bytes?|b`;
const CLAIM = new RegExp(
  // Not inside a name (`Lambda+0x7f`, `Outer$1`, `byte[4096]`) or a version.
  String.raw`(?<![\w$.]|\w[+/](?=0x)|[\w\]]\[)(?:(0x[\da-f]+)|(${NUMBER})(?:[ \u00a0\u202f-]?(${UNIT}))?)(?!\w|[.,]\d)`,
  'gi',
);
/** A shorter bare number is as likely a rank, a year or a line number. */
const LEAST_FIGURE_LENGTH = 5;

export function claimsIn(prose: string): Claim[] {
  return [...prose.matchAll(CLAIM)].flatMap(({ 0: text, 1: hex, 2: digits, 3: unit, index: at }): Claim[] => {
    if (hex) return [{ at, text, kind: 'address', address: normalAddress(hex) ?? hex }];
    // A comma before anything but three digits is a decimal one.
    const plain = digits.replace(/[,\u202f\u2009](?=\d{3}(?!\d))/g, '').replace(',', '.');
    const [, decimals = ''] = plain.split('.');
    const isPortOrLine = /\w:$/.test(prose.slice(Math.max(0, at - 2), at));
    if (!unit && (digits.length < LEAST_FIGURE_LENGTH || decimals || isPortOrLine)) return [];
    const [value, half] = [Number(plain), 0.5 / 10 ** decimals.length];
    const ranges = scalesOf(unit ?? 'b').map((scale): [number, number] => [
      (value - half) * scale,
      (value + half) * scale,
    ]);
    return [{ at, text, kind: unit ? 'size' : 'figure', ranges }];
  });
}

/** Models write MB for both 10^6 and 2^20. */
function scalesOf(unit: string): number[] {
  const power = 'bkmgt'.indexOf(unit[0].toLowerCase());
  return /ib$|^..bi/i.test(unit) ? [1024 ** power] : [1000 ** power, 1024 ** power];
}

const EMPHASISED = new RegExp(String.raw`(\*{1,2}|_{1,2}|\x60)(${NUMBER})\1( ?(?:${UNIT}))\b`, 'gi');

/** `**5** GB` as `**5 GB**`, so that markdown does not part a number from its unit. */
export const keepingUnits = (markdown: string): string => markdown.replace(EMPHASISED, '$1$2$3$1');
