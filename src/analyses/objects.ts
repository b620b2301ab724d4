import type { Obj } from '../heap/obj';

export interface ObjectsArgs {
  addresses: string[];
}

/** In the order asked; null where nothing is at that address. */
export type Objects = (Obj | null)[];
