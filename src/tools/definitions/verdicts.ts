import * as z from 'zod';
import { Refusal } from '../../heap/refusal';
import { LONGEST_REASON, Verdicts, type RecordedVerdict } from '../../investigation/verdicts';
import { address } from '../registry/arguments';
import { shorten } from '../registry/budget';
import { defineTool, type DumpCall } from '../registry/tool';
import { textsForAgent } from '../written-text';
import { authorOf, stored } from './notes';

/** What a chain says in sentences, which are not cut to a cell's length. */
export const CHAIN_PROSE = ['verdictReason', 'unsolved', 'note'];
const WITHHELD = '[withheld: it may quote values that this connection is not shown]';
const MOST_CONTRADICTIONS_LISTED = 10;

/** The first line of a chain that has its faulty reference. */
export const statusOf = ({ faultyReference }: { faultyReference?: string }) =>
  faultyReference ? { status: 'Leak solved' } : {};

export const setVerdict = defineTool({
  name: 'set_verdict',
  description:
    'Records that an object should be gone (STUCK) or belongs in memory (EXPECTED); reason is your evidence. EXPECTED spreads up chains and STUCK down. Refused if it contradicts a recorded verdict.',
  input: {
    object: address,
    verdict: z.enum(['STUCK', 'EXPECTED']),
    chainTo: address.optional().describe('The stuck object, to get its chain back'),
    solveConflicts: z.boolean().optional().describe('Flip the verdicts that it contradicts'),
  },
  changes: true,
  prose: CHAIN_PROSE,
  async run({ object, verdict, chainTo, solveConflicts, reason }, call) {
    const { ask } = call;
    if (chainTo && !(await ask('objects', { addresses: [chainTo] }))[0])
      throw new Refusal(`Nothing was recorded: there is no object at ${chainTo}, which chainTo names.`);
    const { addresses, prose } = await ask('contradictions', {
      object,
      verdict,
      verdicts: await verdictsSeenBy(call),
    });
    if (addresses.length > 0 && !solveConflicts) {
      const more = prose.length - MOST_CONTRADICTIONS_LISTED;
      throw new Refusal(
        [
          `Nothing was recorded: ${verdict} on ${object} contradicts what is recorded already.`,
          ...prose.slice(0, MOST_CONTRADICTIONS_LISTED).map((line) => `- ${line}`),
          ...(more > 0 ? [`- And ${more} more.`] : []),
          'Weigh the evidence again. If yours is better, repeat the call with solveConflicts: true.',
        ].join('\n'),
      );
    }
    call.signal.throwIfAborted();
    const record = { address: object, verdict, reason: shorten(reason, LONGEST_REASON) };
    await stored((await verdictsOf(call)).set(record, addresses, authorOf(call)));
    const end = chainTo ?? (verdict === 'STUCK' ? object : undefined);
    const chain = end && (await ask('judgedChain', { object: end, verdicts: await verdictsSeenBy(call) }));
    return {
      object,
      verdict,
      flipped: addresses.length > 0 ? addresses : undefined,
      ...(chain && statusOf(chain)),
      ...chain,
    };
  },
  sentence: ({ verdict }, object) => [`Recorded ${verdict} on`, object],
});

export const clearVerdict = defineTool({
  name: 'clear_verdict',
  description: "Removes an object's recorded verdict, so that inspectors decide again.",
  input: { object: address },
  changes: true,
  prose: CHAIN_PROSE,
  async run({ object }, call) {
    const verdicts = await verdictsOf(call);
    const cleared = verdicts.at(object)?.verdict;
    if (!cleared) {
      throw new Refusal(
        `No verdict is recorded on ${object}. One that an inspector gave, or that spread to it, is overruled with set_verdict.`,
      );
    }
    await stored(verdicts.clear(object, authorOf(call)));
    const { verdict, verdictReason } = await call.ask('objectVerdict', {
      object,
      verdicts: await verdictsSeenBy(call),
    });
    return { object, cleared, verdict, verdictReason };
  },
  sentence: (_, object) => ['Cleared the verdict on', object],
});

async function verdictsOf({ host, identity }: DumpCall): Promise<Verdicts> {
  const verdicts = new Verdicts(host.records, identity);
  await verdicts.loaded;
  return verdicts;
}

/** For a question. Every connection sees every verdict, and a reason only if it could read it as a note. */
export async function verdictsSeenBy(call: DumpCall): Promise<RecordedVerdict[]> {
  const recorded = (await verdictsOf(call)).all.value;
  const { textOf } = await textsForAgent(recorded, call);
  return recorded.map((record) => ({
    address: record.address,
    verdict: record.verdict,
    reason: textOf(record) ?? WITHHELD,
  }));
}
