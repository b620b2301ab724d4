import { isRefusal } from '../../src/heap/refusal';
import { TOOLS } from '../../src/tools/catalogue';
import type { OpenDump } from '../../src/tools/dumps/open-dump';
import { listingOf } from '../../src/tools/registry/registry';
import type { Random } from './fuzz';

const CLASSES = [
  'java.lang.String',
  'java.util.HashMap',
  'java.lang.Thread',
  'java.lang.Object[]',
  'app.Session',
];
/** The tools that read a dump. A new one joins the tour by itself, with arguments drawn from its schema. */
const READERS = TOOLS.filter(({ about, name }) => about === 'dump' && !/sql|table|query/.test(name)).map(
  listingOf,
);

function argumentsFor(
  { properties, required }: any,
  known: Record<string, unknown[]>,
  { pick, chance }: Random,
) {
  const given = Object.entries<any>(properties).flatMap(([name, { type, enum: allowed }]) => {
    const choices = known[name] ?? allowed ?? (type === 'boolean' ? [true, false] : undefined);
    const isRequired = required.includes(name);
    return isRequired || (choices && chance(0.5)) ? [[name, pick(choices ?? ['a test'])]] : [];
  });
  return Object.fromEntries(given);
}

/**
 * Calls every tool, those about one object `objects` times, and asks what only the window does. Throws the first
 * error that was not written for a person, and returns the answers.
 */
export async function tourTools(agent, dump: OpenDump, random: Random, objects: number) {
  // The registry words any error as a refusal, so they are caught on their way to it.
  const faults: Error[] = [];
  const ask = dump.ask.bind(dump);
  dump.ask = (question, args, options) =>
    ask(question, args, options).catch((error) => {
      if (!isRefusal(error))
        faults.push(Object.assign(error, { stack: `${question} ${JSON.stringify(args)} ${error.stack}` }));
      throw error;
    });
  const lists = await Promise.all(
    [{}, { unreachable: true }, { className: 'java.util' }].map((filter) =>
      dump.ask('findObjects', { ...filter, limit: 200 }),
    ),
  );
  const addresses = lists.flatMap(({ objects }) => objects.map(({ address }) => address));
  const inspections = (await agent.result('run_inspection')).structuredContent?.inspections ?? [];
  const known = {
    object: addresses,
    from: addresses,
    chainTo: addresses,
    className: CLASSES,
    place: addresses,
    text: ['a'],
    maxDepth: [1, 4],
    baseline: [dump.fileName],
  };

  const answers: { tool: string; answer: any }[] = [];
  for (const { name: tool, inputSchema } of READERS) {
    const variants =
      tool === 'run_inspection'
        ? inspections.map(({ name }) => ({ name }))
        : Array(('object' in (inputSchema as any).properties && objects) || 1).fill({});
    for (const variant of variants) {
      const args = { ...argumentsFor(inputSchema, known, random), ...variant };
      const { content, structuredContent: answer } = await agent.result(tool, args);
      if (/^Holdfast could not answer/.test(content[0].text))
        faults.push(new Error(`${tool} ${JSON.stringify(args)}: ${content[0].text}`));
      if (answer) answers.push({ tool, answer });
    }
  }
  const object = random.pick(addresses);
  const options = { visibility: 'all' } as const;
  await Promise.allSettled([
    dump.ask('dominatorMap', { mostCells: 100, exploreCrowds: true }, options),
    dump.ask('dominatorPath', { node: object }, options),
    dump.ask('arrayContents', { object }, options),
    dump.ask('leakTrace', { object }, options),
    dump.ask('bitmaps', {}, options),
  ]);
  if (faults.length > 0) throw faults[0];
  return answers;
}
