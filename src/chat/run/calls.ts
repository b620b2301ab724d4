import { isRefusal } from '../../heap/refusal';
import { quote } from '../../tools/registry/arguments';
import type { Connection } from '../../tools/registry/connection';
import type { Registry } from '../../tools/registry/registry';
import { parseArguments, type ToolRequest } from '../models/model';
import type { Surface } from '../visuals/catalog';
import { DRAW, draw } from '../visuals/draw';
import { usualSurface } from '../visuals/usual';
import type { CallResult } from './events';
import { answersOf, callsOf, type Answered, type Reply } from './reply';
import { MORE_TOOLS, propertiesOf, Toolbox } from './toolbox';

/** How a run reaches its dump. */
export interface HeapAccess {
  registry: Registry;
  connection: Connection;
  /** The dump's name, as tools know it now. */
  name(): string;
}

export interface Outcome extends CallResult {
  surface?: Surface;
}

/** Answers one run's tool calls: the heap's through the registry, and the chat's own two. */
export class Calls {
  readonly toolbox: Toolbox;
  readonly #heap: HeapAccess;
  /** What the model may draw: the results that it has been shown. */
  readonly #answers: Answered[];
  /** Results whose usual drawing the model has not replaced yet. */
  readonly #drawnAsUsual = new Set<string>();
  #lastRef: number;
  #drawings = 0;
  #previous: { key: string; ref: string } | undefined;

  constructor(heap: HeapAccess, earlier: readonly Reply[], remembered: readonly Reply[]) {
    this.#heap = heap;
    this.#answers = answersOf(remembered);
    this.#lastRef = Math.max(0, ...answersOf(earlier).map(({ result }) => Number(result.ref.slice(1)) || 0));
    this.toolbox = new Toolbox(heap.registry.list());
    for (const { name } of callsOf(remembered.slice(-1))) this.toolbox.offer(name);
  }

  async answer(request: ToolRequest, signal: AbortSignal): Promise<Outcome> {
    const args = parseArguments(request.arguments);
    if (!args)
      return failure(
        `The arguments must be one JSON object, and these are not: ${quote(request.arguments)}.`,
      );
    try {
      if (request.name === MORE_TOOLS) return { text: this.toolbox.add(args) };
      if (request.name === DRAW.name) return this.#draw(args);
    } catch (error) {
      if (isRefusal(error)) return failure(error.message);
      throw error;
    }
    return this.#askHeap(request, args, signal);
  }

  #draw(args: Record<string, unknown>): Outcome {
    const surface = draw(args, this.#answers);
    const replaces = surface.source !== undefined && this.#drawnAsUsual.delete(surface.source);
    const id = replaces ? surface.source! : `drawing-${++this.#drawings}`;
    return { text: 'Drawn. The person sees it beside your answer.', surface: { ...surface, id } };
  }

  async #askHeap(request: ToolRequest, args: Record<string, unknown>, signal: AbortSignal): Promise<Outcome> {
    const { name } = request;
    const tool = this.toolbox.find(name);
    if (!tool)
      return failure(`There is no tool ${quote(name)}. The tools are: ${this.toolbox.names.join(', ')}.`);
    // A model that guessed a tool's name will want its definition next.
    this.toolbox.offer(name);
    // Small models can repeat one call for ever.
    const key = JSON.stringify([name, { ...args, reason: undefined }]);
    if (key === this.#previous?.key)
      return failure(`You just made this call. Its result is ${this.#previous.ref}: use that.`);

    const { registry, connection } = this.#heap;
    const dump = 'heapDump' in propertiesOf(tool) && { heapDump: this.#heap.name() };
    const { content, structuredContent: answer } = await registry.call(
      connection,
      name,
      { ...args, ...dump },
      signal,
    );
    if (!answer) return failure(content[0].text);
    const ref = `r${++this.#lastRef}`;
    const answered = { ...request, result: { text: `Result ${ref}:\n${content[0].text}`, ref, answer } };
    this.#previous = { key, ref };
    this.#answers.push(answered);
    this.#drawnAsUsual.add(ref);
    return { ...answered.result, surface: usualSurface(answered) };
  }
}

const failure = (text: string): Outcome => ({ text, failed: true });
