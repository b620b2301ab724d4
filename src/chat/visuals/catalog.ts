// Holdfast's A2UI catalog. The basic one has no chart, table or chain. Surfaces are stored, so it only ever grows.
import * as z from 'zod';
import '../../tools/registry/arguments';

export const CATALOG_ID = 'urn:holdfast:a2ui:catalog:1';

/** Something in the window: an object, a class, a package. */
const link = z.object({
  text: z.string(),
  place: z.string(),
  title: z.string().optional(),
  value: z.string().optional(),
});
const cell = z.union([link, z.string(), z.number(), z.boolean(), z.null()]);
const column = z.object({ key: z.string(), kind: z.enum(['bytes', 'number', 'text']) });

/** What each component's binding must lead to. */
export const DATA = {
  table: z.object({ columns: z.array(column), rows: z.array(z.array(cell)) }),
  cards: z.array(z.object({ key: z.string(), kind: column.shape.kind, value: z.number() })),
  steps: z.array(
    z.object({
      address: z.string(),
      className: z.string(),
      shallowBytes: z.number(),
      retainedBytes: z.number(),
      reference: z.string(),
      referenceStrength: z.enum(['strong', 'soft', 'weak', 'finalizer', 'phantom', 'unreachable']).optional(),
      classObjectOf: z.string().optional(),
      length: z.number().optional(),
      text: z.string().optional(),
      textLength: z.number().optional(),
      preview: z.string().optional(),
      frame: z.string().optional(),
      verdict: z.enum(['STUCK', 'EXPECTED', 'UNKNOWN']).catch('UNKNOWN'),
      verdictReason: z.string().optional(),
      recorded: z.literal(true).optional(),
      suspect: z.literal(true).optional(),
      faulty: z.literal(true).optional(),
      labels: z.array(z.string()).optional(),
    }),
  ),
  text: z.string(),
};

export type Link = z.infer<typeof link>;
export type Cell = z.infer<typeof cell>;
export type TableColumn = z.infer<typeof column>;
export type Table = z.infer<typeof DATA.table>;
export type Cards = z.infer<typeof DATA.cards>;

export const isLink = (value: Cell): value is Link => typeof value === 'object' && value !== null;

/** A JSON Pointer into the surface's data model. No component takes a figure any other way. */
const binding = z.strictObject({ path: z.string() });
const component = <Name extends string, Shape extends z.ZodRawShape>(name: Name, shape: Shape) =>
  z.strictObject({ id: z.string(), component: z.literal(name), ...shape });

export const COMPONENT = z.discriminatedUnion('component', [
  /** The root. `source` names the result that the data model was made from. */
  component('Panel', { title: z.string(), source: z.string().optional(), children: z.array(z.string()) }),
  component('Summary', { cards: binding }),
  component('Chart', {
    kind: z.enum(['bar', 'line', 'pie']),
    table: binding,
    /** Columns, by position. */
    label: z.int().min(0),
    values: z.array(z.int().min(0)).min(1),
    /** How many of the first rows. */
    rows: z.int().min(1),
  }),
  component('Table', { table: binding }),
  component('Chain', { steps: binding }),
  /** Holdfast's own sentences. They may quote the heap, so they are never markdown. */
  component('Text', { text: binding, tone: z.enum(['lead', 'heading', 'aside', 'warning']) }),
  /** The model's words, which are checked like the rest of its prose. */
  component('Markdown', { text: binding }),
]);

export type Component = z.infer<typeof COMPONENT>;
export type ComponentOf<Name> = Extract<Component, { component: Name }>;

export interface Surface {
  id: string;
  source?: string;
  components: Component[];
  data: Record<string, unknown>;
}
