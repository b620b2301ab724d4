import type { AddressMap } from '../link/address-map';
import type { Column } from '../machine/column';
import type { Machine } from '../machine/machine';
import type { Task } from '../task';

export interface ShapeMeasures {
  objectsByShape: Uint32Array;
  /** The least distance from an object of the shape to the next: its size, unless each was before a hole. */
  gapByShape: Float64Array;
}

export function measureShapes(
  machine: Machine,
  { addressPages, globals: { addressWords }, scale }: AddressMap,
  shapeByObject: Column,
  shapeCount: number,
  task: Task,
): Promise<ShapeMeasures> {
  return machine.withScratch(async (scratch) => {
    const [objects, gaps] = [0, 1].map(() => scratch.allocate(Uint32Array, shapeCount));
    await machine.inOrder('measureShapes', {
      over: addressWords.length / 2,
      globals: { addressWords, pageBits: scale.pageBits, shapeByObject },
      args: [addressPages, objects, gaps],
      task,
    });
    const objectsByShape = await machine.copyOut(objects);
    // The boot loader has no address, and so is not in the bitmap.
    objectsByShape[0] = 1;
    const gapByShape = Float64Array.from(
      await machine.copyOut(gaps),
      (gap) => (~gap >>> 0) * 2 ** scale.alignmentBits,
    );
    return { objectsByShape, gapByShape };
  });
}
