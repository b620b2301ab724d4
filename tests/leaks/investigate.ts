import type { Visibility } from '../../src/heap/obj';
import { bytesOf, type Dump } from '../support/open-dump';
import { startTools } from '../support/tools';

/** An agent with one dump open. Objects are addresses, or the builder's. */
export async function investigate(dump: Dump, visibility?: Visibility) {
  const tools = startTools();
  const open = await tools.open('heap.hprof', bytesOf(dump));
  const agent = tools.agent({ visibility });
  const at = (object): string => object.hex ?? object.address ?? object;
  const chain = (object, more = {}) => agent.call('chain_from_gc_root', { object: at(object), ...more });
  return {
    ...agent,
    tools,
    open,
    chain,
    references: async (object) => (await chain(object)).steps.slice(1).map((step) => step.reference),
    leaks: async (more = {}) => (await agent.call('list_leaks', more)).leaks,
    describe: (object) => agent.call('describe_object', { object: at(object) }),
    judge: (object, verdict, more = {}) =>
      agent.call('set_verdict', { object: at(object), verdict, ...more }),
    conclude: (object) => agent.call('conclude', { object: at(object), rootCause: 'Nothing clears it.' }),
    notConcluded: (object) => agent.refusal('conclude', { object: at(object), rootCause: 'A guess.' }),
    instances: async (className) =>
      (await agent.call('find_objects', { className, exactMatch: true })).objects,
  };
}
