import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { writeHostileShape } from '../../bench/dumps/hostile-shapes.mjs';
import { MemorySource } from '../../src/bytes/sources/memory-source';
import { buildIndex } from '../../src/index/build-index';
import { searchChainsAgain, Tier } from '../../src/index/graph/chains';
import { refuseIfTooLarge } from '../../src/index/limits';
import { Column } from '../../src/index/machine/column';
import { columnToLoad } from '../../src/index/machine/columns-to-load';
import { KernelLane } from '../../src/index/machine/kernel-lane';
import { Machine } from '../../src/index/machine/machine';
import { temporaryFolder } from '../support/files';
import { HprofBuilder } from '../support/hprof-builder';
import { coreModule, openIndex } from '../support/open-dump';
import { seededRandom } from '../support/random';
import { chainTo, everyObject } from './facts';
import { ObviousGraph } from './obvious-graph';
import { randomHeap } from './random-heap';

function hostile(name, size) {
  const path = join(temporaryFolder(), 'shape.hprof');
  writeHostileShape(path, name, size);
  return path;
}

test('columns keep their values while they take turns in a memory that is too small for them all', async () => {
  const machine = new Machine(coreModule, [], { memoryLimit: 1 << 20 });
  const { below, pick } = seededRandom(1);
  const columns = Array.from({ length: 20 }, () => ({
    column: machine.allocate(Uint32Array, 1 + below(60_000)),
    value: 0,
  }));
  for (let step = 1; step <= 500; step++) {
    const held = [...new Set([pick(columns), pick(columns), pick(columns)])];
    await machine.hold(
      held.map(({ column }) => column),
      () => {
        for (const each of held) {
          expect([each.column.values[0], each.column.values.at(-1)]).toEqual([each.value, each.value]);
          each.column.values.fill((each.value = step));
        }
      },
    );
    const { column, value } = pick(columns);
    expect(column.get(below(column.length))).toBe(value);
  }
  expect(columns.filter(({ column }) => !column.placed).length).toBeGreaterThan(5);
  expect(machine.memory.peakBytes).toBeLessThanOrEqual(1 << 20);
});

test('several lanes and too little memory give the same index as one lane and plenty', async () => {
  const path = hostile('addresses in no order', 1_000_000);
  const limit = 27e6;
  const roomy = await openIndex(path);
  const tight = await openIndex(path, {
    machine: new Machine(
      coreModule,
      [0, 1, 2].map(() => new KernelLane()),
      { memoryLimit: limit },
    ),
  });
  expect(roomy.machine.memory.peakBytes).toBeGreaterThan(limit);
  for (const name of Object.keys(roomy.columns)) {
    const [a, b] = [roomy, tight].map(({ columns }) => columns[name].read(0, columns[name].byteLength));
    expect(Buffer.compare(a, b), name).toBe(0);
  }
});

test('a dump past the ceiling is refused with its size and the limit', async () => {
  const machine = new Machine(coreModule, [], { memoryLimit: 16e6 });
  await expect(openIndex(hostile('a list', 1_000_000), { machine })).rejects.toThrow(
    /too large: it holds 1 million objects and 2 million references\. The limit is/,
  );
  const refuse = (objects, deviceBytes) => () =>
    refuseIfTooLarge({ objects, edges: 1.3 * objects }, deviceBytes, () => 'its first half holds');
  expect(refuse(200e6, 16e9)).not.toThrow();
  expect(refuse(250e6, 64e9)).toThrow(/first half holds 250 million objects.*The limit is/);
  expect(refuse(200e6, 6e9)).toThrow(/over 9 GB, which is more memory than this device has/);
});

test('on a ladder, each rung is dominated by the rail node that has a way of its own to it', async () => {
  const rungs = 50_000;
  const index = await openIndex(hostile('a ladder', 2 * rungs));
  const first = index.objectAt(2n ** 32n)!;
  const wrong = Array.from({ length: rungs }, (_, i) => i).filter(
    (i) => index.dominatorOf(first + rungs + i) !== first + i,
  );
  expect(wrong).toEqual([]);
});

async function searchAgain(index, policy) {
  const { machine, columns } = index;
  const into = {
    holderByShared: machine.allocate(Uint32Array, columns.holderByShared.length),
    flagsByObject: machine.allocate(Uint8Array, columns.flagsByObject.length),
  };
  await searchChainsAgain(index, policy, into, {});
  return into;
}

test('blocking objects changes the strength of exactly what deleting them frees', async () => {
  for (let seed = 1; seed <= 30; seed++) {
    const dump = randomHeap(seed, {});
    const index = await openIndex(dump);
    const graph = new ObviousGraph(dump, 'jvm');
    const { pick } = seededRandom(seed);
    const blocked = [pick(everyObject(index)), pick(everyObject(index)), pick(everyObject(index))];
    const bits = new Uint32Array(Math.ceil(index.summary.objectCount / 32));
    for (const object of blocked) bits[object >>> 5] |= 1 << (object & 31);

    const { flagsByObject } = await searchAgain(index, {
      blockedBits: await index.machine.copyIn(Uint32Array, bits),
    });
    const left = graph.distances(graph.counted, new Set(blocked.map((object) => index.addressOf(object))));
    const reachable = everyObject(index).filter((object) => index.strengthOf(object) !== 'unreachable');
    expect(
      reachable.filter((object) => flagsByObject.get(object) !== index.columns.flagsByObject.get(object)),
    ).toEqual(reachable.filter((object) => !left.has(index.addressOf(object))));
  }
});

test('a longer chain wins once the shorter one has a demoted edge', async () => {
  const dump = new HprofBuilder();
  const target = dump.instance('app.Target');
  const detour = dump.instance('app.Detour', { target });
  const holder = dump.root(dump.instance('app.Holder', { target, detour }));
  const index = await openIndex(dump);
  const [from, via, to] = [holder, detour, target].map(({ address }) => index.objectAt(address)!);
  expect(chainTo(index, to)).toEqual([from, to]);

  const tiers = new Uint8Array(index.summary.edgeCount);
  for (const { id } of index.edgesBetween(from, to)) tiers[id] = Tier.doubtful;
  const { holderByShared } = await searchAgain(index, {
    tierByEdge: await index.machine.copyIn(Uint8Array, tiers),
  });
  expect(index.stepUp(holderByShared, to)).toBe(via);
});

test.each(['a file', 'an archive'])(
  'records past 4 GiB are found in %s, though the length of its heap has wrapped',
  async (from) => {
    const dump = new HprofBuilder({ segmentBytes: Infinity });
    const payload = dump.root(dump.primitives('byte', [1, 2, 3]));
    const bytes = Buffer.from(dump.bytes());
    let heapAt = 31;
    while (bytes[heapAt] !== 0x1c && bytes[heapAt] !== 0x0c) heapAt += 9 + bytes.readUInt32BE(heapAt + 5);
    bytes[heapAt] = 0x0c;
    const end = heapAt + 9 + bytes.readUInt32BE(heapAt + 5);

    // Two arrays whose records take exactly 2 GiB each go first, and leave the stated length as it was.
    const filler = new Uint8Array(1 << 24).fill(0x77);
    async function* chunks() {
      yield bytes.subarray(0, heapAt + 9);
      for (const address of [1n << 40n, 1n << 41n]) {
        const header = Buffer.alloc(18);
        header.writeUInt8(0x23, 0);
        header.writeBigUInt64BE(address, 1);
        header.writeUInt32BE(2 ** 31 - 18, 13);
        header.writeUInt8(8, 17);
        yield header;
        for (let left = 2 ** 31 - 18; left > 0; left -= filler.length) yield filler.subarray(0, left);
      }
      yield bytes.subarray(heapAt + 9, end);
    }
    const stream = {
      chunks,
      size: from === 'a file' ? end + 2 ** 32 : undefined,
      fractionRead: () => 0,
      warnings: [],
    };
    const index = await buildIndex(stream, new Machine(coreModule), { accounting: 'jvm' });

    expect(index.summary.warnings).toEqual([]);
    const offset = index.valuesOffsetOf(index.objectAt(payload.address)!)! - 2 ** 32;
    expect([...bytes.subarray(offset, offset + 3)]).toEqual([1, 2, 3]);
  },
);

test('on a large random graph, a sample of retained sets are those that marking without the object finds', async () => {
  const index = await openIndex(hostile('a random graph', 400_000));
  const { below } = seededRandom(2);
  const { objectCount } = index.summary;
  const retainers = Array.from({ length: 300 }, () => index.dominatorOf(below(objectCount)));
  const sample = [...new Set(retainers)].filter((object) => object !== undefined).slice(0, 12);
  expect(sample).toHaveLength(12);
  for (const object of sample) {
    const bits = new Uint32Array(Math.ceil(objectCount / 32));
    bits[object >>> 5] = 1 << (object & 31);
    const { flagsByObject } = await searchAgain(index, {
      blockedBits: await index.machine.copyIn(Uint32Array, bits),
    });
    const freed = flagsByObject.values.filter(
      (flags, i) => flags !== index.columns.flagsByObject.get(i),
    ).length;
    expect(index.columns.subtreeSizeByRank.get(index.rankOf(object)!)).toBe(freed);
  }
});

function storedColumn(values) {
  const source = new MemorySource(new Uint8Array(values.buffer));
  const read = vi.spyOn(source, 'read');
  return { column: new Column(Uint32Array, values.length, 'anything', source), read };
}

test('a search of a stored column finds what a plain one does, in far fewer reads than pages', () => {
  const { below } = seededRandom(1);
  const values = Uint32Array.from({ length: 5_000_001 }, (_, place) => place % 3_000_000);
  const { column, read } = storedColumn(values);
  expect(column.indexOf(-1, 0, values.length)).toBe(-1);
  expect(read.mock.calls.length).toBeLessThan(20);
  for (let run = 0; run < 30; run++) {
    const [value, from] = [below(3_000_000), below(values.length)];
    const to = from + below(values.length - from + 1);
    expect(column.indexOf(value, from, to)).toBe(values.subarray(0, to).indexOf(value, from));
    expect(column.get(from)).toBe(values[from]);
  }
});

test('every stored column is loaded if all fit, and otherwise only one that has been paged through', async () => {
  const [idle, busy] = [0, 1].map(() => storedColumn(new Uint32Array(1 << 20)).column);
  const [roomy, tight, tiny] = [20, 12, 6].map(
    (megabytes) => new Machine(coreModule, [], { deviceBytes: megabytes << 20 }),
  );
  busy.get(0);
  expect(columnToLoad(tight, [idle, busy])).toBeUndefined();
  for (let place = 0; place < busy.length; place += 50_000) busy.get(place);
  expect(columnToLoad(tight, [idle, busy])).toBe(busy);
  expect(columnToLoad(tiny, [idle, busy])).toBeUndefined();
  // While a question runs, only what it pages through is worth its time.
  expect(columnToLoad(roomy, [idle, busy], true)).toBe(busy);
  expect(columnToLoad(roomy, [idle], true)).toBeUndefined();
  for (const column of [busy, idle]) {
    expect(columnToLoad(roomy, [idle, busy])).toBe(column);
    await roomy.hold([column], () => {});
  }
  expect(columnToLoad(roomy, [idle, busy])).toBeUndefined();
});
