import * as z from 'zod';
import { didYouMean } from '../../sql/suggest';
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
  async run(args, { ask }) {
    const found = await ask('findObjects', args);
    if (!args.className || args.text || args.offset) return found;
    const exactMatch = args.exactMatch || found.total > 0;
    const { classes, garbage, meant } = await ask('classesWithoutInstances', {
      filter: args.className,
      exactMatch,
    });
    const hints = [
      classes.length > 0 && 'classesWithoutInstances can hold memory in static fields: see describe_object.',
      found.total === 0 && meant && `No class has that name.${didYouMean(meant)}`,
      found.total === 0 && garbage > 0 && !args.unreachable && `${garbage} are garbage: pass unreachable.`,
    ].filter(Boolean);
    return {
      ...found,
      ...(classes.length > 0 && { classesWithoutInstances: classes }),
      ...(hints.length > 0 && { hint: hints.join(' ') }),
    };
  },
  sentence: ({ className, exactMatch, text }) => [
    'Searched for',
    {
      label: text ? `strings with “${text}”` : className || 'the biggest objects',
      place: { kind: 'objects', text, ...(exactMatch ? { className } : { search: className }) },
    },
  ],
});
