import * as z from 'zod';
import { checkArguments, jsonSchemaOf } from '../../tools/registry/arguments';
import type { ToolListing } from '../../tools/registry/registry';
import type { ToolOffer } from '../models/model';
import { DRAW } from '../visuals/draw';

/** Enough for most questions, in about a fifth of what all definitions would cost. */
const CORE = [
  'heap_overview',
  'histogram',
  'dominator_tree',
  'leak_suspects',
  'find_objects',
  'describe_object',
  'chain_from_gc_root',
];
/** A chat is about one dump, which the person opens and closes, and it must not move them off its own screen. */
const WITHHELD = new Set([
  'open_heap_dumps',
  'open_heap_dump',
  'close_heap_dump',
  'list_devices',
  'dump_heap',
  'cancel_query',
  'show',
]);
/** Tools that are of little use without others. */
const COMPANIONS: Record<string, string[]> = {
  sql_query: ['sql_reference', 'describe_table'],
  conclude: ['set_verdict'],
};

export const MORE_TOOLS = 'more_tools';
const MORE_TOOLS_INPUT = z.object({ names: z.array(z.string()) });

/** The registry's tools as a model is offered them: a few at first, and the rest by name. */
export class Toolbox {
  readonly #tools: Map<string, ToolListing>;
  readonly #offered = new Set(CORE);

  constructor(listings: ToolListing[]) {
    this.#tools = new Map(
      listings.filter(({ name }) => !WITHHELD.has(name)).map((tool) => [tool.name, tool]),
    );
  }

  get names(): string[] {
    return [...this.#tools.keys()];
  }

  find(name: string): ToolListing | undefined {
    return this.#tools.get(name);
  }

  offer(name: string): void {
    for (const each of [name, ...(Object.hasOwn(COMPANIONS, name) ? COMPANIONS[name] : [])])
      this.#offered.add(each);
  }

  offers(): ToolOffer[] {
    const rest = this.names.filter((name) => !this.#offered.has(name));
    const more = {
      name: MORE_TOOLS,
      description: `Adds tools that you can then call: ${rest.join(', ')}.`,
      parameters: jsonSchemaOf(MORE_TOOLS_INPUT),
    };
    const offered = [...this.#tools.values()].filter(({ name }) => this.#offered.has(name));
    return [...offered.map(offerOf), DRAW, ...(rest.length > 0 ? [more] : [])];
  }

  /** Answers a call to `more_tools`. */
  add(args: Record<string, unknown>): string {
    const { names } = checkArguments(MORE_TOOLS, MORE_TOOLS_INPUT, args) as z.infer<typeof MORE_TOOLS_INPUT>;
    for (const name of names) this.offer(name);
    const lines = names.map((name) =>
      this.find(name) ? `You can now call ${name}.` : `There is no tool ${name}.`,
    );
    if (names.includes('sql_query'))
      lines.push('The dialect is its own: call sql_reference before you write a query.');
    return lines.join('\n') || `Name some of: ${this.names.join(', ')}.`;
  }
}

interface Property {
  description?: string;
  maximum?: number;
}

export const propertiesOf = ({ inputSchema }: ToolListing) =>
  (inputSchema as { properties?: Record<string, Property> }).properties ?? {};

function offerOf(tool: ToolListing): ToolOffer {
  // The chat names the dump, and Stop serves for a timeout.
  const { heapDump, timeoutSeconds, ...kept } = propertiesOf(tool);
  const properties = Object.entries(kept).map(([name, property]) => {
    // Ollama drops `maximum` from a schema.
    const bound = property.maximum && `At most ${property.maximum}`;
    return [
      name,
      { ...property, description: [property.description, bound].filter(Boolean).join('. ') || undefined },
    ];
  });
  const { name, description, inputSchema } = tool;
  return { name, description, parameters: { ...inputSchema, properties: Object.fromEntries(properties) } };
}
