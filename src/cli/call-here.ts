import { statSync } from 'node:fs';
import { TOOLS } from '../tools/catalogue';
import type { Dumps } from '../tools/dumps/dumps';
import { nodeDumps } from '../tools/dumps/node-dumps';
import type { ToolResult } from '../tools/registry/tool-call';
import type { Agent } from '../webmcp/pairing/desk';
import { absolutePath } from './disk/dump-paths';
import { LocalHost } from './local-host';
import { showProgress } from './progress-bar';
import type { ExitCode } from './terminal';

/** One call with nothing running. The answer is reported first, and a new index is cached after it. */
export async function callHere(
  agent: Agent,
  tool: string,
  given: Record<string, string>,
  report: (result: ToolResult) => Promise<ExitCode>,
): Promise<ExitCode> {
  if (!given.heapDump && TOOLS.some(({ name, schema }) => name === tool && 'heapDump' in schema.shape)) {
    throw new Error('No window or server is running. Give heapDump=PATH, or start holdfast or holdfast mcp.');
  }
  const paths = [given.heapDump ?? given.path, given.baseline].filter(Boolean);
  const dumps: Dumps = nodeDumps(
    () => paths.length === 0 || !paths.every((path) => looksCached(dumps, path)),
  );
  const local = new LocalHost(dumps, { values: agent.values });
  const hideProgress = showProgress(dumps);
  const result = await local.call(agent, tool, given, new AbortController().signal).finally(hideProgress);
  const code = await report(result);
  await local.close();
  return code;
}

/** Only chooses between one thread and many, so a wrong guess costs time and nothing else. */
function looksCached(dumps: Dumps, given: string): boolean {
  const path = absolutePath(given);
  const modified = Math.floor(statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0);
  return dumps.recent
    .peek()
    .some((dump) => dump.modified === modified && dumps.library.isCached(dump, dump.options));
}
