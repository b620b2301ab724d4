import * as z from 'zod';
import type { CollectionContents } from '../../analyses/objects/collection-contents';
import { pageOf } from '../../analyses/listing/paging';
import { STRING } from '../../heap/strings';
import { address, MOST_ROWS } from '../registry/arguments';
import { defineTool } from '../registry/tool';
import { CHAIN_PROSE, statusOf, verdictsSeenBy } from './verdicts';

/** Fits an answer's budget twice over even when every character needs an escape of six. */
const TEXT_PAGE = 1500;

export const describeObject = defineTool({
  name: 'describe_object',
  description:
    "One object: its sizes, dominator, verdict, fields and their values. A class object's fields are its statics.",
  input: { object: address },
  lists: ['fields'],
  async run({ object, offset, limit = MOST_ROWS }, call) {
    // Every instance would repeat its class's statics; describing `classObject` gives them.
    const { statics, fields, ...rest } = await call.ask('describeObject', { object });
    const judged = await call.ask('objectVerdict', { object, verdicts: await verdictsSeenBy(call) });
    const labels = [...rest.labels, ...judged.labels];
    const hasMore = rest.length !== undefined || 'textLength' in rest;
    return {
      ...rest,
      ...judged,
      labels,
      ...(hasMore && { hint: 'collection_contents reads what is in it.' }),
      total: fields.length,
      fields: pageOf(fields, { offset, limit }),
    };
  },
  sentence: (_, object) => ['Looked at', object],
});

export const listReferences = defineTool({
  name: 'list_references',
  description:
    'What points to an object (incoming), or what it points to (outgoing), with the field or element.',
  input: { object: address, direction: z.enum(['incoming', 'outgoing']) },
  lists: ['references'],
  run: (args, { ask }) => ask('references', args),
  sentence: ({ direction }, object) => [
    `Listed the references ${direction === 'incoming' ? 'to' : 'from'}`,
    object,
  ],
});

export const collectionContents = defineTool({
  name: 'collection_contents',
  description:
    'The elements of a list, set, queue or array, the keys and values of a map, or the whole text of a string.',
  input: { object: address, asText: z.boolean().optional().describe('For a byte[] (UTF-8) or char[]') },
  lists: ['elements', 'entries'],
  async run({ asText, ...args }, { ask }): Promise<Partial<CollectionContents> & { text?: string }> {
    const [obj] = await ask('objects', { addresses: [args.object] });
    if (!asText && obj?.className !== STRING) return ask('collectionContents', args);
    const { offset = 0, limit = TEXT_PAGE } = args;
    const { total, text, withheld } = await ask('arrayContents', { ...args, limit, as: 'text' });
    const next = offset + limit;
    const more = text !== undefined && next < total;
    return {
      className: obj?.className,
      total,
      text: text ?? withheld,
      ...(more && {
        nextOffset: next,
        leftOut: `${total - next} more of ${total}. Continue with offset=${next}.`,
      }),
    };
  },
  sentence: (_, object) => ['Looked inside', object],
});

export const chainFromGcRoot = defineTool({
  name: 'chain_from_gc_root',
  description:
    'Why an object is alive: its best chain, from a GC root down. Each step has the reference into it and a verdict. faultyReference appears once one reference goes from EXPECTED straight to STUCK.',
  input: {
    object: address,
    collapse: z.boolean().optional().describe("false shows collections' inner objects"),
  },
  lists: ['steps'],
  prose: CHAIN_PROSE,
  async run({ object, collapse, offset, limit = Infinity }, call) {
    const { steps, ...rest } = await call.ask('judgedChain', {
      object,
      collapse,
      verdicts: await verdictsSeenBy(call),
    });
    return {
      ...statusOf(rest),
      ...rest,
      total: steps.length,
      offset,
      steps: pageOf(steps, { offset, limit }),
    };
  },
  sentence: (_, object) => ['Followed the chain to', object],
  // The root and the object are what a chain is read for, so the middle goes.
  cut(chain, rows) {
    const { steps, offset = 0 } = chain;
    if (steps.length <= rows) return chain;
    const head = rows >> 1;
    const how = `Read them with offset=${offset + head} and a limit (up to ${MOST_ROWS}).`;
    const leftOut = `${steps.length - rows} steps after the first ${head}. ${how}`;
    const [resumed, ...tail] = steps.slice(head - rows);
    const afterGap = { ...resumed, stepsLeftOutBefore: steps.length - rows };
    return { ...chain, steps: [...steps.slice(0, head), afterGap, ...tail], leftOut };
  },
});
