import { expect, test } from 'vitest';
import { ANSWER_CHARACTERS } from '../../src/tools/registry/budget';
import { HprofBuilder } from '../support/hprof-builder';
import { startTools } from '../support/tools';

/** Forty threads with long stacks of their own, of which the first eight each hold over a tenth of the heap. */
async function busyServer() {
  const dump = new HprofBuilder();
  for (let n = 0; n < 40; n++) {
    let held = dump.arrayList(Array.from({ length: 10 }, () => dump.primitives('byte', n < 8 ? 20_000 : 10)));
    for (let depth = 0; depth < 30; depth++) held = dump.instance(`app.Layer${depth}`, { inner: held });
    const frames = Array.from({ length: 60 }, (_, line) => ({
      at: `app.Job${n}.step(Job.java:${line + 1})`,
      locals: line === 5 ? [held] : [],
    }));
    dump.thread(`worker-${n}`, frames);
  }
  const { open, agent } = startTools();
  await open('server.hprof', dump);
  return agent();
}

const sizeOf = ({ content, structuredContent }) =>
  content[0].text.length + JSON.stringify(structuredContent).length;

test('leak_suspects fits its budget by cutting chains, and keeps every suspect', async () => {
  const answer = await (await busyServer()).result('leak_suspects');
  const { suspects, leftOut } = answer.structuredContent;
  expect(sizeOf(answer)).toBeLessThan(ANSWER_CHARACTERS + 500);
  expect(suspects).toHaveLength(8);
  expect(suspects[0]).toMatchObject({
    heldBy: 'Layer0.inner',
    accumulationPoint: { className: 'java.lang.Object[]' },
  });
  expect(suspects[0].chain.at(-1).address).toBe(suspects[0].accumulationPoint.address);
  expect(leftOut).toMatch(/chain_from_gc_root/);
});

test('list_threads fits its budget by giving fewer threads, and one thread comes whole', async () => {
  const { result, call } = await busyServer();
  const answer = await result('list_threads');
  const { threads, nextOffset } = answer.structuredContent;
  expect(sizeOf(answer)).toBeLessThan(ANSWER_CHARACTERS);
  expect(nextOffset).toBe(threads.length);
  expect(threads[0]).toMatchObject({ name: expect.stringMatching(/^worker-[0-7]$/), framesLeftOut: 20 });
  expect((await call('list_threads', { object: threads[0].object.address })).threads[0].frames).toHaveLength(
    60,
  );
});
