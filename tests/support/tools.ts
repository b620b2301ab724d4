import { startCsvExport } from '../../src/cli/disk/csv-export';
import type { Visibility } from '../../src/heap/obj';
import { sessionsIn } from '../../src/investigation/agent-log';
import { TOOLS } from '../../src/tools/catalogue';
import type { Peer } from '../../src/tools/registry/connection';
import { Connections } from '../../src/tools/registry/connections';
import type { ToolHost } from '../../src/tools/registry/host';
import { Registry } from '../../src/tools/registry/registry';
import type { Tool } from '../../src/tools/registry/tool';
import { temporaryFile, temporaryFolder } from './files';
import { HprofBuilder } from './hprof-builder';
import { inProcessDumps } from './in-process-dumps';
import { memoryLog } from './memory-record-store';

/** The real registry over real dumps, with no window, for the running test. */
export function startTools(extraTools: Tool[] = []) {
  const dumps = inProcessDumps();
  const records = memoryLog();
  const connections = new Connections();
  const exportFolder = temporaryFolder();
  const exportTo = (file: string) => startCsvExport({ exportFolder }, file, undefined);
  const host: ToolHost = { dumps, records, exportTo, appUrl: 'https://example.com/' };
  const registry = new Registry(host, [...TOOLS, ...extraTools]);

  async function open(name: string, content: HprofBuilder | Uint8Array) {
    const file = temporaryFile(name, content instanceof HprofBuilder ? content.bytes() : content);
    const [dump] = await dumps.openFiles([{ file }]);
    await dump.readable();
    return dump;
  }

  function agent({ visibility, ...peer }: Partial<Peer> & { visibility?: Visibility } = {}) {
    const connection = connections.connect({ via: 'a test', ...peer });
    if (visibility) connection.visibility.value = visibility;
    const result = (name: string, args = {}, signal?: AbortSignal): Promise<any> =>
      registry.call(connection, name, { reason: 'a test', ...args }, signal);
    async function call(name: string, args = {}) {
      const { isError, content, structuredContent } = await result(name, args);
      if (isError) throw new Error(`${name} was refused: ${content[0].text}`);
      return structuredContent;
    }
    async function refusal(name: string, args = {}): Promise<string> {
      const { isError, content } = await result(name, args);
      if (!isError) throw new Error(`${name} was not refused: ${content[0].text}`);
      return content[0].text;
    }
    return { connection, result, call, refusal };
  }

  async function logged(dump?: string) {
    const { sessions, loaded } = sessionsIn(records, dump);
    await loaded;
    return sessions.value.flatMap(({ calls }) => calls);
  }

  return { host, dumps, records, connections, registry, open, agent, logged, exportFolder };
}
