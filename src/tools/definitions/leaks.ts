import * as z from 'zod';
import { pageOf } from '../../analyses/listing/paging';
import { Notes } from '../../investigation/notes';
import type { Place } from '../../investigation/place';
import { conclusionNote } from '../../leaks/verdicts/conclusion-note';
import { address, shortText } from '../registry/arguments';
import { defineTool } from '../registry/tool';
import { authorOf, stored } from './notes';
import { linkTo } from './show';
import { CHAIN_PROSE, verdictsSeenBy } from './verdicts';

const explanation = z.string().trim().max(5000);

export const listLeaks = defineTool({
  name: 'list_leaks',
  description:
    'Objects that should be gone and are still held, grouped by the references that hold them: watched by LeakCanary, known to be finished (a destroyed Activity, a stopped web app, a dead thread) or recorded STUCK.',
  input: {
    traces: z.boolean().optional().describe("Add LeakCanary's trace text"),
    maxObjects: z.int().min(1).max(500).optional().describe('For each leak; default 5'),
  },
  lists: ['leaks'],
  prose: ['name', 'why', 'trace', 'notRun'],
  async run({ traces, maxObjects, ...paging }, call) {
    const verdicts = await verdictsSeenBy(call);
    const { leaks, ...rest } = await call.ask('leaks', { verdicts, mostObjects: maxObjects });
    const page = [];
    for (const leak of pageOf(leaks, paging)) {
      const wanted = traces && leak.section !== 'UNREACHABLE';
      const trace = wanted
        ? await call.ask('leakTrace', { object: leak.objects[0].address, verdicts })
        : undefined;
      page.push({ ...leak, trace: trace?.text });
    }
    return { ...rest, total: leaks.length, leaks: page };
  },
  sentence: () => ['Listed', { label: 'the leaks', place: { kind: 'leaks' } }],
});

export const waysHeld = defineTool({
  name: 'ways_held',
  description:
    'Up to six separate chains that hold an object. Fixing one frees nothing while another remains.',
  input: { object: address, from: address.optional().describe('Start here instead of at the GC roots') },
  prose: CHAIN_PROSE,
  run: async ({ object, from }, call) =>
    call.ask('waysHeld', { object, from, verdicts: await verdictsSeenBy(call) }),
  sentence: (_, object) => ['Looked for the ways to', object],
});

export const planFix = defineTool({
  name: 'plan_fix',
  description:
    'The fewest fields to clear to free an object, or every instance of a class, and exactly the bytes that frees. Prefers application fields, and keeps what is EXPECTED.',
  input: { object: address.optional(), className: shortText.optional() },
  lists: ['cuts'],
  async run({ object, className, ...paging }, call) {
    const { cuts, ...rest } = await call.ask('planFix', {
      object,
      className,
      verdicts: await verdictsSeenBy(call),
    });
    return { ...rest, total: cuts.length, cuts: pageOf(cuts, paging) };
  },
  sentence: ({ className = '' }, object) => [
    'Planned how to free',
    object ?? { label: className, place: { kind: 'objects', className } },
  ],
});

export const conclude = defineTool({
  name: 'conclude',
  description:
    'Ends an investigation: names the one faulty reference on the chain to a stuck object, writes the note and shows it. Refused until that reference goes from EXPECTED straight to STUCK.',
  input: {
    object: address,
    rootCause: explanation.min(1).describe('What set the field, and why nothing cleared it'),
    howToReproduce: explanation.optional(),
    notChecked: explanation.optional(),
  },
  changes: true,
  async run({ object, ...words }, call) {
    const { host, dump, identity, signal } = call;
    const finding = await call.ask('conclusion', { object, verdicts: await verdictsSeenBy(call) });
    const place: Place = { kind: 'object', address: object };
    signal.throwIfAborted();
    await stored(
      new Notes(host.records, identity).write(place, conclusionNote(finding, words), [], authorOf(call))
        .saved,
    );
    const shown =
      !call.connection.peer.isOnScreen && host.show !== undefined && host.show(dump, place) === undefined;
    return { ...finding, link: linkTo(place, call), shown };
  },
  sentence: (_, object) => ['Concluded on', object],
  conclusion: ({ rootCause }, { faultyReference }) => ({ faultyReference, rootCause }),
});
