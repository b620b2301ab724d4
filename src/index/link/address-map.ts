import { WORDS_PER_STRETCH, type AddressScale } from '../addresses';
import { NONE } from '../columns';
import type { Column } from '../machine/column';
import type { Globals } from '../machine/kernels';
import type { Machine } from '../machine/machine';
import type { Address, ObjectId } from '../model';
import type { Segment, Staging } from '../read/staging';
import type { Task } from '../task';

/** Large pages keep the directory in cache; sparse addresses need small ones, down to a single word. */
const PAGE_BITS = [15, 10, 5];
const BUDGET_BYTES_PER_OBJECT = 6;
const LEAST_BUDGET_BYTES = 4 << 20;
/** Lanes can each add a page after the limit is reached. */
const DIRECTORY_SLACK = 1024;

export interface AddressMap {
  scale: AddressScale;
  addressPages: Column<Uint32Array>;
  /** What `objectAt` needs in a kernel. Only `addressWords` is kept after linking. */
  globals: Globals & { addressWords: Column<Uint32Array>; pageDirectory: Column<Uint8Array> };
  /** With the boot loader. */
  objectCount: number;
  /** Records whose address is null or taken, which only a damaged dump has. */
  repeatedObjects: number;
}

export async function buildAddressMap(
  machine: Machine,
  { segments, core }: Staging,
  task: Task,
): Promise<AddressMap> {
  const entries = core.stagedEntries.value;
  const lowBits = Number(core.addressBits.value & 0xffn) | 0x100;
  const alignmentBits = 31 - Math.clz32(lowBits & -lowBits);
  const { pageCount, ...directory } = await findPages(machine, segments, entries, alignmentBits, task);
  const addressPages = machine.allocate(Uint32Array, 2 * pageCount, 'anything');
  await machine.callHere(directory, [addressPages], ({ listPages, numberPages }) => {
    const { buffer, byteOffset } = addressPages.values;
    listPages(byteOffset);
    new BigUint64Array(buffer, byteOffset, pageCount).sort();
    numberPages(byteOffset, pageCount);
  });

  const words = pageCount * 2 ** (directory.pageBits - 5);
  const globals = { ...directory, addressWords: machine.allocate(Uint32Array, 2 * words) };
  for (const { column, batches } of segments) {
    await machine.inParallel('markAddresses', { over: batches, slice: 1, globals, args: [column], task });
  }
  const objectCount =
    1 + (await machine.inOrder('countBits', { over: words, args: [globals.addressWords, 1], task }));
  const firstObjectByStretch = Uint32Array.from(
    { length: Math.ceil(words / WORDS_PER_STRETCH) },
    (_, stretch) => globals.addressWords.get(2 * stretch * WORDS_PER_STRETCH + 1),
  );
  return {
    scale: { alignmentBits, pageBits: directory.pageBits, firstObjectByStretch },
    addressPages,
    globals,
    objectCount,
    repeatedObjects: entries + 1 - objectCount,
  };
}

async function findPages(
  machine: Machine,
  segments: readonly Segment[],
  entries: number,
  alignmentBits: number,
  task: Task,
) {
  for (const pageBits of PAGE_BITS) {
    const budget = LEAST_BUDGET_BYTES + entries * BUDGET_BYTES_PER_OBJECT;
    const mostPages = pageBits === PAGE_BITS.at(-1) ? entries : Math.floor(budget / 2 ** (pageBits - 2));
    const directoryBits = Math.ceil(Math.log2(1.5 * mostPages + DIRECTORY_SLACK));
    const pageDirectory = machine.allocate(Uint8Array, 16 * 2 ** directoryBits);
    const globals = { pageDirectory, directoryBits, alignmentBits, pageBits };
    const counter = machine.allocate(Uint32Array, 1);
    for (const { column, batches } of segments) {
      await machine.inParallel('findPages', {
        over: batches,
        slice: 1,
        globals,
        args: [column, counter, mostPages],
        task,
      });
    }
    const pageCount = counter.get(0);
    machine.free(counter);
    if (pageCount <= mostPages) return { ...globals, pageCount };
    machine.free(pageDirectory);
  }
  throw new Error('There are more pages than objects.');
}

export type Resolve = (address: Address) => ObjectId | undefined;

/** Lends `use` a function from addresses to objects. */
export function resolving<Result>(machine: Machine, map: AddressMap, use: (resolve: Resolve) => Result) {
  return machine.withScratch((scratch) =>
    machine.callHere({ ...map.globals, laneScratch: scratch.allocate(Uint8Array, 8) }, [], ({ findObject }) =>
      use((address) => {
        const object = findObject(address) >>> 0;
        return object === NONE ? undefined : object;
      }),
    ),
  );
}
