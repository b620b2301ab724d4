import { mapReadingTogether } from '../../bytes/read-together';
import type { Heap } from '../../heap/heap';
import type { Obj } from '../../heap/obj';

export interface ObjectsArgs {
  addresses: string[];
}

/** In the order asked; null where nothing is at that address. */
export type Objects = (Obj | null)[];

export function objects(heap: Heap, { addresses }: ObjectsArgs): Promise<Objects> {
  return mapReadingTogether(addresses, (address) => {
    const object = heap.find(address);
    return object === undefined ? null : heap.obj(object);
  });
}
