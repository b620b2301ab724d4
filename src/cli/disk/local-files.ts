import { readFile, stat } from 'node:fs/promises';
import { Refusal } from '../../heap/refusal';
import type { PeerFiles } from '../../tools/registry/peer-files';
import type { Agent } from '../../webmcp/pairing/desk';
import { startCsvExport } from './csv-export';
import { absolutePath, existingFile, isFileAt, pickPath } from './dump-paths';

/** About the longest text that JavaScript can hold. */
const LARGEST_TEXT_BYTES = 500e6;

export async function readText(path: string): Promise<Blob> {
  if ((await stat(existingFile(path))).size > LARGEST_TEXT_BYTES) {
    throw new Refusal(
      `${path} is larger than ${LARGEST_TEXT_BYTES / 1e6} MB, the most that is read as text.`,
    );
  }
  return new Blob([await readFile(path)]);
}

export const localFiles = (agent: () => Agent): PeerFiles => ({
  async find(given) {
    const path = absolutePath(given, agent().folder);
    return { path, picked: isFileAt(path) ? pickPath(path) : [] };
  },
  read: (path) => readText(absolutePath(path, agent().folder)),
  startExport: (file, dump) => startCsvExport(agent(), file, dump as string | undefined),
});
