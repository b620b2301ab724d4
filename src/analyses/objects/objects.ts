import type { Heap } from '../../heap/heap';
import type { Obj } from '../../heap/obj';

export interface ObjectsArgs {
  addresses: string[];
}

/** In the order asked; null where nothing is at that address. */
export type Objects = (Obj | null)[];

export function objects(heap: Heap, { addresses }: ObjectsArgs): Objects {
  return addresses
    .map((address) => heap.find(address))
    .map((object) => (object === undefined ? null : heap.obj(object)));
}
