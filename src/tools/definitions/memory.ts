import * as z from 'zod';
import { shortText } from '../registry/arguments';
import { defineTool } from '../registry/tool';

export const heapOverview = defineTool({
  name: 'heap_overview',
  description:
    'Totals of a dump: reachable and unreachable objects, bytes by strength, classes, loaders, GC roots, runtime, object layout and warnings.',
  input: {},
  run: async (_, { ask }) => ({ ...(await ask('overview', {})), android: await ask('androidFacts', {}) }),
  sentence: () => ['Read', { label: 'the overview', place: { kind: 'overview' } }],
});

export const histogram = defineTool({
  name: 'histogram',
  description:
    "Reachable objects counted by class, package or loader. A row's retained size is that of its instances, no byte counted twice.",
  input: {
    filter: shortText.optional().describe('Part of a class name, or a regular expression'),
    groupBy: z.enum(['class', 'package', 'loader']).optional(),
    sortBy: z.enum(['retained', 'shallow', 'objects']).optional(),
    unreachable: z.boolean().optional().describe('Count the garbage instead'),
  },
  lists: ['rows'],
  run: (args, { ask }) => ask('histogram', args),
  sentence: ({ filter, groupBy }) => [
    'Read',
    {
      label: `the histogram${groupBy ? ` by ${groupBy}` : ''}${filter ? ` of “${filter}”` : ''}`,
      place: { kind: 'histogram', filter, groupBy },
    },
  ],
});

export const findObjects = defineTool({
  name: 'find_objects',
  description:
    'Objects by class or by string content, largest retained size first. With no filter, the biggest of all.',
  input: {
    className: shortText.optional().describe('Part of a class name, or a regular expression'),
    exactMatch: z.boolean().optional(),
    subclasses: z.boolean().optional(),
    text: shortText.optional().describe('Strings that contain this'),
    unreachable: z.boolean().optional().describe('Search the garbage instead'),
  },
  lists: ['objects'],
  run: (args, { ask }) => ask('findObjects', args),
  sentence: ({ className, exactMatch, text }) => [
    'Searched for',
    {
      label: text ? `strings with “${text}”` : className || 'the biggest objects',
      place: { kind: 'objects', text, ...(exactMatch ? { className } : { search: className }) },
    },
  ],
});
