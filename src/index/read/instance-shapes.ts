import type { Address } from '../model';
import { widthOf } from '../values';
import { lineageOf, referenceOffsets, type ClassDump } from './class-dump';
import type { Cursor } from './cursor';
import type { Staging } from './staging';
import type { Symbols } from './symbols';

const STACK_CHUNK = 'jdk.internal.vm.StackChunk';
/** An entry counts its edges in 16 bits. A class file cannot declare more fields either. */
const MOST_REFERENCE_FIELDS = 0xffff;

/** Tells the kernel where the references lie in each kind of instance that it meets. */
export class InstanceShapes {
  /** How many references each class had when its first instance was read. */
  #referenceCounts = new Map<Address, number>();
  #mostReferences = 0;

  constructor(
    private readonly staging: Staging,
    private readonly cursor: Cursor,
    private readonly symbols: Symbols,
    private readonly classes: ReadonlyMap<Address, ClassDump>,
  ) {}

  /** Whether instances were read before their classes, and so without some of their references. */
  get missedReferences(): boolean {
    return [...this.#referenceCounts].some(([address, count]) => this.#offsetsOf(address).length !== count);
  }

  /** Makes sure that the kernel can take the instance whose values are at the cursor. */
  prepare(address: Address, classAddress: Address, length: number): void {
    const { cursor, staging } = this;
    const { stackChunkClass, stackChunkSizeAt } = staging.core;
    const offsets = this.#offsetsOf(classAddress);
    if (!this.#referenceCounts.has(classAddress)) {
      this.#referenceCounts.set(classAddress, offsets.length);
      if (this.symbols.classNameAt(classAddress) === STACK_CHUNK) this.#findChunkSize(classAddress);
    }
    // A record that is shorter than its class says cannot be trusted to hold references where it should.
    const fits =
      offsets.length <= MOST_REFERENCE_FIELDS && offsets.every((at) => at + cursor.idSize <= length);
    const isChunk =
      classAddress !== 0n &&
      BigInt.asIntN(64, classAddress) === stackChunkClass.value &&
      stackChunkSizeAt.value + 4 <= length;
    const stackWords = isChunk ? cursor.view.getUint32(cursor.at + stackChunkSizeAt.value) : undefined;
    staging.ensureShape({ kind: 'instance', classAddress, length, stackWords }, fits ? offsets : []);
    if (fits) this.#mostReferences = Math.max(this.#mostReferences, offsets.length);
    staging.ensureRoom(this.#mostReferences, address);
  }

  #findChunkSize(classAddress: Address): void {
    let offset = 0;
    for (const { name, type } of this.classes.get(classAddress)?.fields ?? []) {
      if (this.symbols.strings.get(name) === 'size') {
        this.staging.core.stackChunkClass.value = classAddress;
        this.staging.core.stackChunkSizeAt.value = offset;
      }
      offset += widthOf(type, this.cursor.idSize);
    }
  }

  #offsetsOf(classAddress: Address): number[] {
    return referenceOffsets(lineageOf(classAddress, this.classes), this.cursor.idSize);
  }
}
