import * as z from 'zod';
import { WASTE_KINDS } from '../../analyses/waste/waste-kinds';
import { address, shortText } from '../registry/arguments';
import { defineTool } from '../registry/tool';

/** Beyond this, a stack is cut in a list of threads. One thread, asked for by address, comes whole. */
const MOST_LISTED_FRAMES = 40;

/** One analysis that fails on an odd heap must not take the rest of an answer with it. */
function orNothing<Answer>(answer: Promise<Answer>, signal?: AbortSignal): Promise<Answer | undefined> {
  return answer.catch((error: unknown) => {
    if (signal?.aborted) throw error;
    return undefined;
  });
}

export const leakSuspects = defineTool({
  name: 'leak_suspects',
  description:
    'Start here. What holds over 10% of the heap: a sentence, accumulation point and chain for each. Also any OutOfMemoryError thrown, and off-heap totals.',
  input: {},
  prose: ['note'],
  async run(_, { ask, dump, signal }) {
    const [{ suspects, ...rest }, thrown, offHeap] = await Promise.all([
      ask('leakSuspects', {}),
      orNothing(ask('outOfMemory', {}), signal),
      // Asking without the file would ask the person for it.
      dump.fileAccess.peek() === 'attached' ? orNothing(ask('offHeap', {}), signal) : undefined,
    ]);
    return {
      outOfMemoryError: thrown ? { ...thrown, sentence: undefined } : undefined,
      ...rest,
      suspects: suspects.map(({ headline, detail, share, heldBy, ...suspect }) => ({
        ...suspect,
        heldBy: heldBy && (heldBy.field ?? heldBy.frame ?? 'a local variable'),
      })),
      offHeap: offHeap?.bytes ? offHeap : undefined,
    };
  },
  sentence: () => ['Read', { label: 'the leak suspects', place: { kind: 'suspects' } }],
  // Every suspect keeps its sentence, and a chain its end, where the program's own fields are.
  cut(answer, rows) {
    if (
      answer.suspects.every(
        ({ chain = [], thread }) => Math.max(chain.length, thread?.frames.length ?? 0) <= rows,
      )
    )
      return answer;
    const suspects = answer.suspects.map(({ chain, thread, biggestMembers, contents, ...suspect }) => ({
      ...suspect,
      contents: contents.slice(0, rows),
      biggestMembers: biggestMembers?.slice(0, rows),
      chain: chain?.slice(-rows),
      thread: thread && { ...thread, frames: thread.frames.slice(0, rows) },
    }));
    const leftOut = `Chains show their last ${rows} steps, and stacks ${rows} frames. chain_from_gc_root and list_threads give all.`;
    return JSON.parse(JSON.stringify({ ...answer, suspects, leftOut }));
  },
});

export const listThreads = defineTool({
  name: 'list_threads',
  description:
    'Threads, virtual ones too, largest retained size first, with their stacks and locals. Threads with equal stacks are one row, with a count.',
  input: {
    object: address.optional().describe('One thread, with its whole stack'),
    grouped: z.boolean().optional(),
  },
  lists: ['threads'],
  async run(args, { ask }) {
    const { threads, ...rest } = await ask('listThreads', args);
    return {
      ...rest,
      threads: threads.map(({ at, frames, ...thread }) => {
        const framesLeftOut = args.object ? 0 : Math.max(0, frames.length - MOST_LISTED_FRAMES);
        return {
          ...thread,
          frames: frames.slice(0, frames.length - framesLeftOut),
          ...(framesLeftOut > 0 && { framesLeftOut }),
        };
      }),
    };
  },
  sentence: (_, object) => ['Read', object ?? { label: 'the threads', place: { kind: 'threads' } }],
  // The top of a stack is the platform's, so fewer whole stacks say more than many cut short.
  cut: (answer, rows) => ({ ...answer, threads: answer.threads.slice(0, rows) }),
});

export const duplicateStrings = defineTool({
  name: 'duplicate_strings',
  description: 'Equal strings, by what keeping one copy would save, with the fields that hold them.',
  input: {},
  lists: ['rows'],
  async run(args, { ask }) {
    const { rows, ...rest } = await ask('duplicateStrings', args);
    const flat = rows.map((row) => ({
      ...row,
      holders: row.holders.map(({ holder, count }) => `${holder} ×${count}`),
    }));
    return { ...rest, rows: flat };
  },
  sentence: () => ['Listed', { label: 'duplicate strings', place: { kind: 'strings' } }],
});

export const wastefulCollections = defineTool({
  name: 'wasteful_collections',
  description:
    'Empty, sparse and oversized collections and arrays, and boxed numbers, by the field that holds them.',
  input: { kind: z.enum(WASTE_KINDS).optional() },
  lists: ['rows'],
  async run(args, { ask }) {
    const { rows, ...rest } = await ask('wastefulCollections', args);
    return {
      ...rest,
      rows: rows.map(({ example, holderClass, ...row }) => ({ ...row, example: example.address })),
    };
  },
  sentence: ({ kind }) => ['Listed', { label: 'wasteful collections', place: { kind: 'waste', only: kind } }],
});

export const runInspection = defineTool({
  name: 'run_inspection',
  description:
    'Runs one of: top_consumers, class_loaders, duplicate_classes, gc_roots, system_properties, reference_queues, finalizer_queue, thread_locals, duplicate_arrays, direct_buffers, bitmaps. Without a name, describes them.',
  input: { name: shortText.optional(), filter: shortText.optional().describe('Keeps rows with this text') },
  lists: ['rows'],
  async run({ name, ...args }, { ask }): Promise<{ rows?: object[]; inspections?: object[] }> {
    if (name) return ask('runInspection', { name, ...args });
    const { inspections } = await ask('inspections', {});
    return { inspections: inspections.map(({ name, about }) => ({ name, about })) };
  },
  sentence: ({ name }) => [
    'Ran',
    { label: name ?? 'the list of inspections', place: { kind: 'inspections', name } },
  ],
});
