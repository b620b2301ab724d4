import * as z from 'zod';
import { CATALOG_ID, COMPONENT, type Surface } from './catalog';

const version = 'v0.9';

/** A surface as A2UI messages. */
export const operationsOf = ({ id: surfaceId, components, data }: Surface) => [
  { version, createSurface: { surfaceId, catalogId: CATALOG_ID } },
  { version, updateComponents: { surfaceId, components } },
  { version, updateDataModel: { surfaceId, path: '/', value: data } },
];

const OPERATIONS = z.tuple([
  z.object({ createSurface: z.object({ surfaceId: z.string(), catalogId: z.literal(CATALOG_ID) }) }),
  z.object({ updateComponents: z.object({ components: z.array(COMPONENT) }) }),
  z.object({ updateDataModel: z.object({ value: z.record(z.string(), z.unknown()) }) }),
]);

/** Undefined for messages that this version did not write, and cannot draw. */
export function surfaceFrom(operations: unknown): Surface | undefined {
  const { data: parsed } = OPERATIONS.safeParse(operations);
  if (!parsed) return undefined;
  const [{ createSurface }, { updateComponents }, { updateDataModel }] = parsed;
  return {
    id: createSurface.surfaceId,
    components: updateComponents.components,
    data: updateDataModel.value,
  };
}

/** What a binding leads to, if that has the shape that its component needs. */
export const boundValue = <Value>({ data }: Surface, { path }: { path: string }, shape: z.ZodType<Value>) =>
  shape.safeParse(data[path.slice(1)]).data;
