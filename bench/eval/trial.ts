import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, mkdirSync, openSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fingerprintOf } from '../../src/bytes/fingerprint';
import { NodeSource } from '../../src/bytes/sources/node-source';
import { sessionsIn } from '../../src/investigation/agent-log';
import { RecordLog } from '../../src/investigation/record-log';
import { FolderRecords } from '../../src/storage/node/folder-records';
import type { Scenario } from './scenario';
import { prepare, promptFor } from './scenarios';
import { score, type Score } from './score';

export interface Setup {
  /** A shell command. */
  client: string;
  /** The path of the built `holdfast` command. */
  program: string;
  timeoutSeconds: number;
}

export interface Trial extends Score {
  /** Null if the client ran out of time. */
  exitCode: number | null;
  transcript: string;
}

/**
 * One run, in a new folder whose name must say nothing of the scenario. The dump always has the same name, the client
 * starts where there is only its configuration, and Holdfast starts with no notes or verdicts.
 */
export async function runTrial(scenario: Scenario, folder: string, setup: Setup): Promise<Trial> {
  const { bytes, answer } = prepare(scenario);
  const [dump, home, cwd, transcript] = ['dump/heap-dump.hprof', 'home', 'client', 'transcript.txt'].map(
    (name) => join(folder, name),
  );
  const holdfast = {
    command: process.execPath,
    args: [setup.program, 'mcp', '--no-ui', dump],
    // A model that wanders must not reach the phone on the desk.
    env: { HOLDFAST_HOME: home, ANDROID_ADB_SERVER_PORT: 'none' },
  };
  write(dump, bytes);
  write(join(cwd, 'mcp.json'), JSON.stringify({ mcpServers: { holdfast } }, undefined, 2));
  for (const [path, text] of Object.entries(scenario.source ?? {})) write(join(cwd, path), text);

  const env = { ...process.env, ...holdfast.env, EVAL_PROMPT: promptFor(dump, scenario) };
  const exitCode = await runClient(setup, cwd, env, transcript);

  const { sessions, loaded } = sessionsIn(new RecordLog(new FolderRecords(join(home, 'records'))));
  await loaded;
  const log = sessions.value.flatMap(({ calls }) => calls).sort((a, b) => a.at - b.at);
  return { ...score(log, await fingerprintOf(new NodeSource(dump)), answer), exitCode, transcript };
}

async function runClient(
  { client, timeoutSeconds }: Setup,
  cwd: string,
  env: NodeJS.ProcessEnv,
  transcript: string,
) {
  const output = openSync(transcript, 'w');
  // In a process group of its own, so that stopping it also stops what its shell started.
  const child = spawn(client, { shell: true, cwd, env, stdio: ['ignore', output, output], detached: true });
  closeSync(output);
  const stop = () => process.kill(-child.pid!, 'SIGKILL');
  const timer = setTimeout(stop, timeoutSeconds * 1000);
  process.on('exit', stop);
  const [exitCode] = await once(child, 'exit');
  clearTimeout(timer);
  process.off('exit', stop);
  return exitCode as number | null;
}

function write(path: string, content: string | Uint8Array): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
}
