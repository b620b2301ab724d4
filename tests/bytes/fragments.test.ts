import { expect, it } from 'vitest';
import { joinFragments } from '../../src/bytes/fragments';
import { MemorySource } from '../../src/bytes/memory-source';

const segment = (length, fill) => [0x1c, 0, 0, 0, 0, 0, 0, 0, length, ...Array(length).fill(fill)];

it('drops the segment that a fragment ends inside, so that the next fragment is still read', async () => {
  const [main, whole, last] = [[1, 2, 3], [...segment(4, 7), ...segment(2, 8)], segment(3, 9)];
  for (const kept of [3, 9, 12]) {
    const cut = [...segment(5, 6), ...segment(6, 5).slice(0, kept)];
    const files = [main, whole, cut, last].map((bytes, n) => ({
      name: `heap.p${n - 1}`,
      modified: 0,
      bytes: new MemorySource(Uint8Array.from(bytes)),
    }));
    const { bytes, warnings } = await joinFragments(files);
    expect([...bytes.read(0, bytes.size)]).toEqual([...main, ...whole, ...segment(5, 6), ...last]);
    expect(warnings).toEqual([expect.stringMatching(/heap.p1 is cut off.*byte 14 on/)]);
  }
});
