import { expect, test } from 'vitest';
import { answer } from '../../src/analyses/questions';
import { HprofBuilder } from '../support/hprof-builder';
import { openHeap } from '../support/open-dump';

test('the arrays that stand for a class’s overhead are not waste', async () => {
  const dump = new HprofBuilder({ runtime: 'android' });
  const zeros = () => dump.primitives('byte', Array(4096).fill(0));
  dump.class('app.Screen', {
    statics: { $staticOverhead: zeros(), $classOverhead: zeros(), buffer: zeros() },
  });
  const { rows } = await answer(await openHeap(dump), 'wastefulCollections', {});
  expect(rows.map(({ holder }) => holder)).toEqual(['Screen.buffer']);
});

test('threads without stacks are listed one by one', async () => {
  const dump = new HprofBuilder({ runtime: 'android' });
  for (const name of ['main', 'worker']) dump.thread(name, []);
  const { threads } = await answer(await openHeap(dump), 'listThreads', {});
  expect(threads.map(({ name }) => name).sort()).toEqual(['main', 'worker']);
});
