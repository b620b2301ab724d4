import { parseArgs } from 'node:util';
import type { ToolResult } from '../../tools/registry/tool-call';
import type { Agent } from '../../webmcp/pairing/desk';
import { thisAgent } from '../agent';
import { runningServers } from '../server/running-servers';
import { shellSession } from '../shell-session';
import { complain, EXIT, type ExitCode, harmless, print, valuesFrom } from '../terminal';

/** `holdfast call TOOL name=value…` */
export default async function call(args: string[]): Promise<ExitCode> {
  const options = { session: { type: 'string' } } as const;
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  const [tool, ...words] = positionals;
  if (!tool) throw new Error('Name a tool: holdfast call TOOL name=value… holdfast tools lists them.');
  const stray = words.find((word) => !word.includes('='));
  if (stray !== undefined) {
    await complain(`An argument is name=value, and "${stray}" is not. Quote a value that has spaces in it.`);
    return EXIT.refused;
  }
  const given = Object.fromEntries(words.map((word) => word.split(/=(.*)/s, 2))) as Record<string, string>;
  const name = values.session || process.env.HOLDFAST_SESSION || undefined;
  const agent = thisAgent({
    session: shellSession(name),
    client: name ?? 'A shell',
    via: 'holdfast call',
    values: valuesFrom(),
  });

  const result = await askRunningServers(agent, tool, given);
  if (result) return report(result);
  const { callHere } = await import('../call-here');
  return callHere(agent, tool, given, report);
}

async function askRunningServers(agent: Agent, tool: string, given: object): Promise<ToolResult | undefined> {
  for (const server of runningServers()) {
    const { NotServed, ServerClient } = await import('../server/server-client');
    try {
      return await new ServerClient(server).call(agent, tool, given);
    } catch (error) {
      if (!(error instanceof NotServed)) throw error;
    }
  }
  return undefined;
}

async function report({ isError, content, structuredContent }: ToolResult): Promise<ExitCode> {
  if (isError) return complain(content[0].text).then(() => EXIT.refused);
  await print(harmless(JSON.stringify(structuredContent, undefined, process.stdout.isTTY ? 2 : 0)));
  return EXIT.done;
}
