import { address, shortText } from '../registry/arguments';
import { defineTool, type Thing } from '../registry/tool';

const choice = {
  className: shortText.optional().describe('A class, for all its instances'),
  object: address.optional(),
};

const chosen = (
  className: string | undefined,
  object: Thing | undefined,
  view: 'keepers' | 'retained',
): Thing | undefined =>
  object ??
  (className
    ? { label: `every ${className}`, place: { kind: 'retention', of: className, view } }
    : undefined);

export const immediateDominators = defineTool({
  name: 'immediate_dominators',
  description:
    'Who keeps these objects alive: their nearest dominators outside the JDK, by class. Give className or object.',
  input: {
    ...choice,
    skip: shortText.optional().describe('Classes to look past, as a regular expression; "" for none'),
  },
  lists: ['rows'],
  run: (args, { ask }) => ask('immediateDominators', args),
  sentence: ({ className }, object) => ['Asked who keeps', chosen(className, object, 'keepers')],
});

export const retainedSet = defineTool({
  name: 'retained_set',
  description: 'What would be freed with these objects, by class. Give className or object.',
  input: choice,
  lists: ['rows'],
  run: (args, { ask }) => ask('retainedSet', args),
  sentence: ({ className }, object) => [
    'Listed what would be freed with',
    chosen(className, object, 'retained'),
  ],
});
