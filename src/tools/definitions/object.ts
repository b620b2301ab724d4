import * as z from 'zod';
import { pageOf } from '../../analyses/paging';
import { address, MOST_ROWS } from '../registry/arguments';
import { defineTool } from '../registry/tool';
import { CHAIN_PROSE, statusOf, verdictsSeenBy } from './verdicts';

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
    return { ...rest, ...judged, labels, total: fields.length, fields: pageOf(fields, { offset, limit }) };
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
  description: 'The elements of a list, set, queue or array, or the keys and values of a map.',
  input: { object: address },
  lists: ['elements', 'entries'],
  run: (args, { ask }) => ask('collectionContents', args),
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
