import { transfer } from 'comlink';
import { joinBytes, viewOf } from '../ranges';

/** How much is inflated for one message between threads. */
export const BATCH_BYTES = 4 << 20;
/** Zeros inflate a thousandfold, and all that one piece holds is in memory at once. */
const PIECE_BYTES = 32 << 10;

/** An `Inflater`, here or behind Comlink. */
export type Inflating = Pick<Inflater, 'inflateMembers' | 'begin' | 'next'>;

/** The length that the gzip member which ends at `end` claims to inflate to, modulo 2³². */
export const claimedLength = (bytes: Uint8Array, end: number): number =>
  viewOf(bytes).getUint32(end - 4, true);

/** Inflates gzip with the platform's decoder, which is twice as fast as pako, but says little when it fails. */
export class Inflater {
  #reader!: ReadableStreamDefaultReader<Uint8Array>;
  #latest = Promise.resolve<Uint8Array | undefined>(undefined);

  /** Inflates whole members, given where each ends, as far as the first that is not one after all. */
  async inflateMembers(
    bytes: Uint8Array<ArrayBuffer>,
    ends: number[],
  ): Promise<{ output: Uint8Array; end: number }> {
    const output = new Uint8Array(ends.reduce((sum, end) => sum + claimedLength(bytes, end), 0));
    let filled = 0;
    let start = 0;
    for (const end of ends) {
      const room = output.subarray(filled, filled + claimedLength(bytes, end));
      if (!(await inflatesInto(room, bytes.subarray(start, end)))) break;
      filled += room.length;
      start = end;
    }
    return transfer({ output: output.subarray(0, filled), end: start }, [output.buffer]);
  }

  /** Starts on one member of any length. */
  async begin(member: ReadableStream<Uint8Array<ArrayBuffer>>): Promise<void> {
    const input = member.getReader();
    this.#reader = inflating(async () => (await input.read()).value);
  }

  /** The member's next bytes: none at its end, and undefined after any fault. Calls may overlap. */
  next(): Promise<Uint8Array | undefined> {
    return (this.#latest = this.#latest.then(() => this.#readBatch().catch(() => undefined)));
  }

  async #readBatch(): Promise<Uint8Array> {
    const chunks: Uint8Array[] = [];
    for (let length = 0; length < BATCH_BYTES;) {
      const { value } = await this.#reader.read();
      if (!value) break;
      chunks.push(value);
      length += value.length;
    }
    const batch = joinBytes(chunks);
    return transfer(batch, [batch.buffer]);
  }
}

async function inflatesInto(room: Uint8Array, member: Uint8Array<ArrayBuffer>): Promise<boolean> {
  const input = [member];
  const reader = inflating(async () => input.pop());
  let filled = 0;
  try {
    for (let chunk; (chunk = (await reader.read()).value); filled += chunk.length) room.set(chunk, filled);
    return filled === room.length;
  } catch {
    return false;
  }
}

function inflating(
  more: () => Promise<Uint8Array<ArrayBuffer> | undefined>,
): ReadableStreamDefaultReader<Uint8Array> {
  let rest: Uint8Array<ArrayBuffer> | undefined;
  const pieces = new ReadableStream<BufferSource>({
    async pull(controller) {
      if (!rest?.length) rest = await more();
      if (!rest) return controller.close();
      controller.enqueue(rest.subarray(0, PIECE_BYTES));
      rest = rest.subarray(PIECE_BYTES);
    },
  });
  return pieces.pipeThrough(new DecompressionStream('gzip')).getReader();
}
