import * as z from 'zod';
import type { AnswerOf, ArgsOf, QuestionName } from '../../analyses/questions';
import type { Visibility } from '../../heap/obj';
import type { Conclusion } from '../../investigation/agent-log';
import type { Place } from '../../investigation/place';
import type { OpenDump } from '../dumps/open-dump';
import { commonArguments } from './arguments';
import type { Connection } from './connection';
import type { ToolHost } from './host';

/** What every tool is given. */
export interface Call {
  host: ToolHost;
  connection: Connection;
  /** Aborts on cancellation, timeout and disconnection. */
  signal: AbortSignal;
  visibility: Visibility;
  /** Files this call under a dump in the agent log. */
  concerns(dump: OpenDump): void;
}

/** The open dump, without the way to ask it that would skip the connection's visibility. */
export type CallDump = Omit<OpenDump, 'ask'>;

/** What a tool about one dump is given. */
export interface DumpCall extends Call {
  dump: CallDump;
  identity: string;
  /** The only way to the heap: bound to the connection's visibility, and to `signal`. */
  ask<Name extends QuestionName>(question: Name, args: ArgsOf<Name>): Promise<AnswerOf<Name>>;
}

/** Something that the agent log names, and links to if it is a place. */
export interface Thing {
  label: string;
  place?: Place;
}

/** "Looked at", *MainActivity 0x12d368b8*. */
export type Sentence = [verb: string, thing?: Thing];

interface Definition<Args, Answer, Context> {
  name: string;
  /** Every client pays for this on every turn: a sentence or two. */
  description: string;
  /** Leaves the read-only hint off. */
  changes?: true;
  /**
   * The answer's lists that `limit` and `offset` page. Naming one adds those arguments, and, given the answer's
   * `total`, says what was left out.
   */
  lists?: (keyof Answer & string)[];
  /** Keys whose text is prose. Other text in a row is cut to a cell's length. */
  prose?: string[];
  run(args: Args, call: Context): Answer | Promise<Answer>;
  /** For the agent log. `object` is what the argument `object` or `place` addresses, if either does. */
  sentence(args: Args, object: Thing | undefined): Sentence;
  /** The answer with at most this many rows, where cutting the end off each list would mislead. */
  cut?(answer: Answer, rows: number): Answer;
  /** In place of the general text form. */
  text?(answer: Answer): string;
  conclusion?(args: Args, answer: Answer): Conclusion;
}

export interface CommonArgs {
  reason: string;
  heapDump?: string;
  timeoutSeconds?: number;
  limit?: number;
  offset?: number;
}

type Args<Input extends z.ZodRawShape> = z.output<z.ZodObject<Input>> & CommonArgs;

export interface Tool extends Definition<CommonArgs, Record<string, unknown>, Call> {
  /** With a `dump`, it takes `heapDump`, waits until that is readable, and takes its turn. */
  about: 'dump' | 'host';
  /** Without a `timeoutSeconds`, it waits as long as it takes. */
  unhurried?: true;
  schema: z.ZodObject;
}

/** A tool that reads or annotates one dump. The registry gives it every rule in docs/agents.md. */
export function defineTool<Input extends z.ZodRawShape, Answer extends object>(
  definition: { input: Input } & Definition<Args<Input>, Answer, DumpCall>,
): Tool {
  return complete('dump', definition);
}

/** A tool that needs no readable dump, and runs at once, even while the connection's other calls are busy. */
export function defineHostTool<Input extends z.ZodRawShape, Answer extends object>(
  definition: { input: Input; unhurried?: true } & Definition<Args<Input>, Answer, Call>,
): Tool {
  return complete('host', definition);
}

function complete(
  about: Tool['about'],
  { input, ...rest }: { input: z.ZodRawShape; lists?: string[] },
): Tool {
  const { reason, heapDump, timeoutSeconds, limit, offset } = commonArguments;
  const schema = z.strictObject({
    ...input,
    ...(rest.lists && { limit, offset }),
    ...(about === 'dump' && { heapDump, timeoutSeconds }),
    reason,
  });
  return { ...rest, about, schema } as unknown as Tool;
}
