import type { ByteSource } from '../byte-source';
import { checkRange, joinBytes } from '../ranges';

/** Several sources end to end: the chunks of a cached column, or a dump and its fragments. */
export class JoinedSource implements ByteSource {
  readonly size: number;

  constructor(private readonly pieces: ByteSource[]) {
    this.size = pieces.reduce((sum, piece) => sum + piece.size, 0);
  }

  read(offset: number, length: number): Uint8Array {
    const runs = this.runs(offset, length);
    return runs.length === 1 && runs[0] ? runs[0] : joinBytes(runs);
  }

  /** What `read` would join. */
  runs(offset: number, length: number): Uint8Array[] {
    return this.#overlaps(offset, offset + length).map(([piece, from, to]) => piece.read(from, to - from));
  }

  async *stream(start: number, end: number): AsyncIterable<Uint8Array> {
    for (const [piece, from, to] of this.#overlaps(start, end)) yield* piece.stream(from, to);
  }

  #overlaps(start: number, end: number): [piece: ByteSource, from: number, to: number][] {
    checkRange(this, start, end - start);
    const overlaps: [ByteSource, number, number][] = [];
    let base = 0;
    for (const piece of this.pieces) {
      const from = Math.max(start - base, 0);
      const to = Math.min(end - base, piece.size);
      if (from < to) overlaps.push([piece, from, to]);
      base += piece.size;
    }
    return overlaps;
  }
}
