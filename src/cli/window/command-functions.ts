import { Refusal } from '../../heap/refusal';
import { faultIn } from '../../investigation/investigation-file';
import type { FolderRecords } from '../../storage/node/folder-records';
import type { CsvDestination } from '../../tools/sql/destination';
import type { Agent } from '../../webmcp/pairing/desk';
import type { CommandFunctions } from '../../webmcp/pairing/protocol';
import { startCsvExport } from '../disk/csv-export';
import { absolutePath, existingFile, isFileAt, withFragments } from '../disk/dump-paths';
import { deviceFunctions } from './device-functions';
import type { ServedFiles } from './served-files';

export interface CallInFlight {
  agent: Agent;
  tool: string;
  args: unknown;
  /** Aborts when it is answered, cancelled or timed out. */
  ended: AbortSignal;
}

/** What one window may ask for. A hosted copy is another site's code, so nothing that it sends is taken on trust. */
export function commandFunctions(
  calls: ReadonlyMap<number, CallInFlight>,
  files: ServedFiles,
  records: FolderRecords,
): CommandFunctions {
  const exports = new Map<number, CsvDestination>();
  let lastExport = 0;

  function agentThatNamed(session: string, name: string): Agent {
    for (const { agent, args } of calls.values()) {
      if (agent.session === session && Object.values(Object(args)).includes(name)) return agent;
    }
    throw new Refusal('No running call names this file.');
  }
  const pathNamed = (session: string, path: string) =>
    absolutePath(path, agentThatNamed(session, path).folder);

  return {
    ...deviceFunctions(calls, files),

    async findDump(session, given) {
      const path = pathNamed(session, given);
      return { path, files: isFileAt(path) ? withFragments(path).map((each) => files.offer(each)) : [] };
    },
    findFile: async (session, path) => files.offer(existingFile(pathNamed(session, path))),

    async startExport(session, file, dumpUrl) {
      const dumpPath = files.pathIn(URL.parse(dumpUrl));
      const started = await startCsvExport(agentThatNamed(session, file), file, dumpPath);
      exports.set(++lastExport, started);
      return lastExport;
    },
    writeExport: async (id, text, isFirst) => exports.get(id)?.write(text, isFirst),
    finishExport: (id) => exports.get(id)!.finish(),
    async discardExport(id) {
      await exports.get(id)?.discard();
      exports.delete(id);
    },

    recordedDumps: () => records.dumps(),
    async compareRecords(dump, ids) {
      const [theirs, ours] = [new Set(ids), new Set(await records.ids({ dump }))];
      const lacksAny = [...ours].some((id) => !theirs.has(id));
      return {
        records: lacksAny ? (await records.read({ dump })).filter(({ id }) => !theirs.has(id)) : [],
        wanted: ids.filter((id) => !ours.has(id)),
      };
    },
    async addRecords(dump, added) {
      const fault = added.map((record) => faultIn(record, dump)).find(Boolean);
      if (fault) throw new Refusal(`The command did not store these records, because one ${fault}.`);
      await records.write({ added });
    },
    eraseRecords: (removed) => records.write({ removed }),
  };
}
