import type { Span } from '../model';

/** Text for the engine, with the place in the query that it stands for. */
export interface Piece extends Span {
  sql: string;
}

/** A bare string takes the place of the piece before it. */
export type Output = string | Piece | Output[];

export const at = ({ from, to }: Span, sql: string): Piece => ({ sql, from, to });

export const commaSeparated = (parts: Output[]): Output =>
  parts.map((part, i) => (i > 0 ? [',', part] : part));

/** A query as the engine reads it, which can trace an error back to what was typed. */
export class Translation {
  readonly sql: string;
  readonly #pieces: Piece[] = [];

  constructor(output: Output) {
    for (const piece of [output].flat(Infinity as 1) as (string | Piece)[]) {
      const before = this.#pieces.at(-1) ?? { from: 0, to: 0 };
      this.#pieces.push(typeof piece === 'string' ? at(before, piece) : piece);
    }
    this.sql = this.#pieces.map(({ sql }) => sql).join(' ');
  }

  /** Past the end, the last piece's. */
  spanAt(position: number, unit: 'characters' | 'bytes'): Span {
    let end = 0;
    const found = this.#pieces.find(({ sql }) => (end += lengthIn(unit, sql) + 1) > position);
    const { from, to } = found ?? this.#pieces.at(-1)!;
    return { from, to };
  }
}

export const lengthIn = (unit: 'characters' | 'bytes', text: string): number =>
  unit === 'bytes' ? new TextEncoder().encode(text).length : [...text].length;
