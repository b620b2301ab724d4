import { expect, test } from 'vitest';
import { CALLS_KEPT, logCall } from '../../src/investigation/agent-log';
import { dumpHolding } from '../support/small-dumps';
import { startTools } from '../support/tools';

test('an agent in a loop leaves its latest calls and its conclusion, and costs nobody else a record', async () => {
  const { agent, open, logged, records } = startTools();
  const { identity } = await open('heap.hprof', dumpHolding('text').bytes);
  const [earlier, looping] = [agent(), agent()];
  await earlier.call('take_note', { place: 'overview', text: 'Keep me' });
  await looping.call('read_notes');
  const conclusion = { faultyReference: 'Main.holder', rootCause: 'Never cleared.' };
  await logCall(records, identity.value, { ...(await logged())[0], conclusion });
  for (let call = 1; call <= CALLS_KEPT + 1000; call++)
    await looping.call('read_notes', { reason: `${call}` });

  await expect.poll(async () => (await logged()).length).toBe(CALLS_KEPT + 2);
  const [concluded, oldest] = await logged();
  expect([concluded.conclusion, oldest.reason]).toEqual([conclusion, '1001']);
  expect((await logged()).at(-1).tool).toBe('take_note');
  expect((await earlier.call('read_notes')).notes).toMatchObject([{ text: 'Keep me' }]);
});
