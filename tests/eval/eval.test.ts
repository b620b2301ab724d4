import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { prepare, SCENARIOS } from '../../bench/eval/scenarios';
import { score } from '../../bench/eval/score';
import { runTrial } from '../../bench/eval/trial';
import { BUILT_COMMAND } from '../support/command';
import { PROJECT, temporaryFolder } from '../support/files';
import { startTools } from '../support/tools';
import { play } from './scripts.mjs';

const scripted = (script) =>
  `node ${join(import.meta.dirname, 'scripted-client.mjs')} ${btoa(JSON.stringify(script))}`;
const trial = (scenario, client: string, folder = temporaryFolder(), timeoutSeconds = 50) =>
  runTrial(scenario, folder, { client, program: BUILT_COMMAND, timeoutSeconds });

/** The same registry and scoring without the processes, which is several times quicker. */
async function inProcess(scenario) {
  const { bytes, answer } = prepare(scenario);
  const tools = startTools();
  const dump = await tools.open('heap-dump.hprof', bytes);
  const { result } = tools.agent();
  return {
    ...tools,
    play: (script, more = {}) =>
      play(async (name, args) => (await result(name, { ...args, ...more })).structuredContent, script),
    scored: async () =>
      score(
        (await tools.logged()).sort((a, b) => a.at - b.at),
        dump.identity.value,
        answer,
      ),
  };
}

describe.each(Object.entries(SCENARIOS))('%s', (name, scenario) => {
  test('is solved through the runner by a client that judges rightly', async () => {
    const { transcript, ...result } = await trial(scenario, scripted(scenario.solution));
    expect(result, readFileSync(transcript, 'utf8')).toMatchObject({
      outcome: 'RIGHT',
      refusals: 0,
      exitCode: 0,
    });
  });

  test('scores a wrong judgement as wrong', async () => {
    const { play, scored } = await inProcess(scenario);
    await play(scenario.mistake);
    expect(await scored()).toMatchObject({ outcome: 'WRONG', refusals: 0 });
  });

  // Holdfast knows the framework's leak by itself, so there the test is not to overrule it.
  if (!scenario.key || name === 'library-leak') return;
  test('refuses a client that concludes at once', async () => {
    const { play, scored } = await inProcess(scenario);
    await play({});
    expect(await scored()).toMatchObject({ outcome: 'REFUSED', concludeAttempts: 1, refusals: 1, calls: 3 });
  });
});

test('the first conclusion counts, and one about another dump spoils the run', async () => {
  const scenario = SCENARIOS['two-apart'];
  const { play, scored, open, agent } = await inProcess(scenario);
  expect(await scored()).toMatchObject({ outcome: 'NOT_CONCLUDED', calls: 0 });
  await play(scenario.mistake);
  await agent().call('clear_verdict', {
    object: (await agent().call('find_objects', { className: 'com.example.Holder', exactMatch: true }))
      .objects[0].address,
  });
  expect(await play(scenario.solution)).toMatchObject({ faultyReference: scenario.key });
  expect(await scored()).toMatchObject({ outcome: 'WRONG', concludeAttempts: 2 });
  await open('other.hprof', prepare(SCENARIOS.asynctask).bytes);
  await play({}, { heapDump: 'other.hprof' });
  expect(await scored()).toMatchObject({ outcome: 'WANDERED' });
});

test('a run is not handed its answer, and a client that hangs is stopped', async () => {
  const folder = temporaryFolder();
  const result = await trial(
    SCENARIOS.decoy,
    'ls -A; echo "$EVAL_PROMPT"; cat mcp.json; sleep 60',
    folder,
    3,
  );
  expect(result).toMatchObject({ outcome: 'NOT_CONCLUDED', exitCode: null });
  const seen = readFileSync(result.transcript, 'utf8');
  expect(seen).toMatch(/^mcp\.json\nThis process/);
  expect(seen).not.toMatch(/decoy|Upload/);
  expect(readdirSync(join(folder, 'dump'))).toEqual(['heap-dump.hprof']);
});

test('the runner prints a row for each scenario, and tells a broken client from a bad one', () => {
  const run = (...args: string[]) =>
    spawnSync('node', ['bench/eval/run.mjs', 'two-apart', ...args], {
      cwd: PROJECT,
      env: { ...process.env, TMPDIR: temporaryFolder() },
      encoding: 'utf8',
    });
  const hasty = run('--client', `${scripted({})}; echo spent 0.25`, '--runs', '2', '--cost', 'spent (.+)');
  expect(hasty.stdout).toMatch(
    /\| two-apart \| 0\/2 \| 0\/2 \| 0\/2 \| 2\/2 \| 0\/2 \| 3 \| 1 \| 1 \| [\d.]+ \| 0.25 \|/,
  );
  expect(run('--client', 'exit 7')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('client failed'),
  });
});
