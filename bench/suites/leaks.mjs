// How long leaks, verdicts and fix plans take on a large dump.
import { basename } from 'node:path';
import { jvmDump } from '../dumps/jvm-dumps.mjs';
import { inSeconds, openAndAsk, ratio, secondsFor, table, withApp } from '../harness.mjs';

export default async function leaks({ seed }) {
  const path = await jvmDump('service', 24, { seed });
  await withApp(async (app) => {
    const open = await openAndAsk(app, path);
    await app.waitForDump(basename(path), 'ready');
    const report = table('Leaks');
    const time = async (What, tool, args) => {
      const seconds = await secondsFor(() => app.call(tool, args));
      report({ What, Takes: inSeconds(seconds), 'Of the open': ratio(seconds, open) });
    };
    const className = 'Workloads$Account';
    const [{ address: object }] = (await app.call('find_objects', { className, exactMatch: true })).objects;
    await time('`list_leaks`, with none', 'list_leaks');
    await time('`ways_held`', 'ways_held', { object });
    await time('`plan_fix` for an object', 'plan_fix', { object });
    await time('`plan_fix` for a class', 'plan_fix', { className });
    await time('`set_verdict`', 'set_verdict', { object, verdict: 'STUCK' });
  });
}
