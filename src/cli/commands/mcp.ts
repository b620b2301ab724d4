import { parseArgs } from 'node:util';
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import { newSessionId } from '../../investigation/agent-log';
import { TOOLS } from '../../tools/catalogue';
import { listingOf } from '../../tools/registry/registry';
import { refusal } from '../../tools/registry/tool-call';
import { speakMcp, type ToolService } from '../../webmcp/mcp-server';
import { thisAgent } from '../agent';
import { absolutePath } from '../disk/dump-paths';
import { type Backing, inThisProcess, inWindow } from '../mcp-backings';
import { EXIT, type ExitCode, interrupted, valuesFrom } from '../terminal';

const OPTIONS = {
  'no-ui': { type: 'boolean' },
  app: { type: 'string' },
  values: { type: 'string' },
} as const;

/** `holdfast mcp [--no-ui] [DUMP…]`. It speaks MCP itself, so the handshake waits for no window and no index. */
export default async function mcp(args: string[]): Promise<ExitCode> {
  const { values: options, positionals } = parseArgs({ args, options: OPTIONS, allowPositionals: true });
  const values = valuesFrom(options.values);
  if (options.values === 'all' && !options['no-ui']) {
    throw new Error('With a window, choose there what an agent sees. --values all goes with --no-ui.');
  }
  const agent = thisAgent({ session: newSessionId(), client: 'An agent', via: 'holdfast mcp', values });
  const paths = positionals.map((path) => absolutePath(path));
  const stopping = interrupted();
  const backing: Backing = options['no-ui']
    ? await inThisProcess(paths, { values, app: options.app })
    : inWindow(paths, options.app);

  let introduced = false;
  const service: ToolService = {
    list: () => TOOLS.map(listingOf),
    introduce(client) {
      agent.client = client;
      if (!introduced) backing.stay(agent);
      introduced = true;
    },
    call: (name, given, signal) =>
      backing
        .desk()
        .then((desk) => desk.call(agent, name, given, signal))
        .catch((error: Error) => refusal(error.message)),
  };
  const hungUp = new Promise<void>((resolve) => speakMcp(service, new StdioServerTransport(), resolve));
  await Promise.race([hungUp, stopping]);
  await backing.close();
  return EXIT.done;
}
