import { UnreadableDump } from '../errors';
import { refuseIfTooLarge, type Counts } from '../limits';
import type { Column } from '../machine/column';
import { instantiateCore, type Core } from '../machine/kernels';
import type { Machine } from '../machine/machine';
import { SHAPE_KINDS, type Address, type ShapeKind } from '../model';

const BATCH_BYTES = 1 << 20;
/** A segment is the unit that can be parked, and a barrier for the lanes. */
const SEGMENTS_PER_MEMORY = 64;
const SHAPE_ROW_BYTES = 32;
/** An entry has 24 bits for its shape. */
const MOST_SHAPES = 0xfffffe;

export interface StagedShape {
  kind: ShapeKind;
  /** The type's code for a primitive array, and the class's own address for a class object. */
  classAddress: Address;
  length: number;
  /** How much of a virtual thread's stack the object has room for, which its record leaves out. */
  stackWords?: number;
  androidHeap: number;
}

export interface Segment {
  column: Column<Uint8Array>;
  batches: number;
}

/** Owns the memory into which `assembly/parse/` stages one snapshot's objects, and the list of their shapes. */
export class Staging {
  readonly core: Core;
  readonly segments: Segment[] = [];
  /** Shape 0 is the boot loader's. */
  readonly shapes: StagedShape[] = [{ kind: 'pseudo', classAddress: 0n, length: 0, androidHeap: 0 }];
  #shapeTable: Column<Uint8Array>;
  #shapeTableBits = 14;
  #layouts: Column<Uint32Array>;
  /** Layout 0 is the empty one. */
  #layoutsEnd = 1;

  constructor(
    private readonly machine: Machine,
    idSize: number,
    private readonly describeFile: () => string,
  ) {
    this.core = instantiateCore(machine.module, machine.memory.wasm);
    this.core.useIdSize(idSize);
    this.#shapeTable = this.#newShapeTable();
    this.#layouts = this.#newLayouts(1 << 14);
  }

  get counts(): Counts {
    return { objects: this.core.stagedEntries.value, edges: this.core.stagedEdges.value };
  }

  ensureShape(shape: Omit<StagedShape, 'androidHeap'>, referenceOffsets: readonly number[] = []): void {
    const { core, shapes } = this;
    const key = [
      SHAPE_KINDS.indexOf(shape.kind),
      shape.classAddress,
      shape.stackWords ?? shape.length,
    ] as const;
    if (core.hasShape(...key)) return;
    if (shapes.length === MOST_SHAPES) {
      throw new UnreadableDump(
        `The dump has more than ${MOST_SHAPES} combinations of class and array length.`,
      );
    }
    if (shapes.length >= 2 ** (this.#shapeTableBits - 2)) {
      const old = this.#shapeTable;
      this.#shapeTableBits++;
      this.#shapeTable = this.#newShapeTable();
      this.machine.free(old);
    }
    core.addShape(...key, shapes.length, this.#addLayout(referenceOffsets));
    shapes.push({ ...shape, androidHeap: core.androidHeap.value });
  }

  /** Opens a new batch, for objects near `address`, unless this one has room. */
  ensureRoom(edges: number, address: Address): void {
    if (this.core.batchHasRoom(edges)) return;
    refuseIfTooLarge(this.counts, this.machine.deviceBytes, this.describeFile);
    this.core.closeBatch();
    let segment = this.segments.at(-1);
    if (!segment || segment.batches * BATCH_BYTES === segment.column.length) {
      if (segment) this.machine.memory.unpin([segment.column]);
      const batches = Math.ceil(this.machine.memory.limit / SEGMENTS_PER_MEMORY / BATCH_BYTES);
      segment = {
        column: this.machine.allocatePinned(Uint8Array, batches * BATCH_BYTES, 'anything'),
        batches: 0,
      };
      this.segments.push(segment);
    }
    this.core.openBatch(segment.column.values.byteOffset + segment.batches++ * BATCH_BYTES, address);
  }

  /** For an object that the hot loop does not take. Its edges, if any, are staged or added separately. */
  addObject(address: Address, offset: number, kind: ShapeKind, classAddress: Address, length: number): void {
    this.ensureShape({ kind, classAddress, length });
    this.ensureRoom(0, address);
    this.core.stageObject(address, offset, SHAPE_KINDS.indexOf(kind), classAddress, length);
  }

  close(): void {
    this.core.closeBatch();
    const last = this.segments.at(-1)!;
    this.machine.memory.shorten(last.column, last.batches * BATCH_BYTES);
    this.machine.memory.unpin([last.column]);
    this.machine.free(this.#shapeTable, this.#layouts);
  }

  free(): void {
    this.machine.free(this.#shapeTable, this.#layouts, ...this.segments.map((segment) => segment.column));
  }

  #addLayout(offsets: readonly number[]): number {
    if (offsets.length === 0) return 0;
    const start = this.#layoutsEnd;
    this.#layoutsEnd += 1 + offsets.length;
    if (this.#layoutsEnd > this.#layouts.length) {
      const old = this.#layouts;
      this.#layouts = this.#newLayouts(2 * this.#layoutsEnd);
      this.#layouts.values.set(old.values);
      this.machine.free(old);
    }
    this.#layouts.values[start] = offsets.length;
    this.#layouts.values.set(offsets, start + 1);
    return start;
  }

  #newLayouts(length: number): Column<Uint32Array> {
    const layouts = this.machine.allocatePinned(Uint32Array, length);
    this.core.layouts.value = layouts.values.byteOffset;
    return layouts;
  }

  #newShapeTable(): Column<Uint8Array> {
    const table = this.machine.allocatePinned(Uint8Array, SHAPE_ROW_BYTES * 2 ** this.#shapeTableBits);
    this.core.useShapeTable(table.values.byteOffset, this.#shapeTableBits);
    return table;
  }
}
