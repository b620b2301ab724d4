import { expect, it } from 'vitest';
import { joinFragments } from '../../src/bytes/fragments';
import { MemorySource } from '../../src/bytes/memory-source';

const record = (length, fill) => [0x1c, 0, 0, 0, 0, 0, 0, 0, length, ...Array(length).fill(fill)];

it('drops the record that a file ends inside, so that the next fragment is still read', async () => {
  const main = [...Array(31).fill(1), ...Array.from({ length: 900 }, () => record(90, 2)).flat()];
  const [whole, last] = [[...record(4, 7), ...record(2, 8)], record(3, 9)];
  for (const kept of [3, 9, 12]) {
    const cut = record(6, 5).slice(0, kept);
    const contents = { heap: [...main, ...cut], p0: whole, p1: [...record(5, 6), ...cut], p2: [], p3: last };
    const files = Object.entries(contents).map(([name, bytes]) => ({
      name,
      modified: 0,
      bytes: new MemorySource(Uint8Array.from(bytes)),
    }));
    const { bytes, warnings } = await joinFragments(files);
    expect(Buffer.from([...main, ...whole, ...record(5, 6), ...last]).equals(bytes.read(0, bytes.size))).toBe(
      true,
    );
    expect(warnings).toEqual([
      expect.stringMatching(/heap is cut off.*byte 89,131 on/),
      expect.stringMatching(/p1 is cut off.*byte 14 on/),
    ]);
  }
});
