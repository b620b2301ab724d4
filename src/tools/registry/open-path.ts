import { Refusal } from '../../heap/refusal';
import type { IndexChoices, OpenDump } from '../dumps/open-dump';
import type { Call } from './tool';

/**
 * Opens the file at a path on the agent's disk, and waits until it is readable. Undefined if the agent has no disk,
 * or if there is no such file but there is an open or recent dump of that name. An option that is left out stays as it last
 * was, so that a shell's calls agree with each other although nothing stays open between them.
 */
export async function openPath(
  call: Pick<Call, 'host' | 'connection'> & Partial<Pick<Call, 'concerns'>>,
  path: string,
  options?: IndexChoices,
): Promise<OpenDump | undefined> {
  const { dumps } = call.host;
  const found = await call.connection.peer.files?.find(path);
  if (!found) return undefined;
  if (found.picked.length === 0) {
    await dumps.loaded;
    if (dumps.find(path).length + dumps.findRecent(path).length > 0) return undefined;
    throw new Refusal(`There is no file at ${found.path}, and no open or recent dump of that name.`);
  }
  const [dump] = await dumps.openFiles(found.picked, options, 'as last time');
  call.concerns?.(dump);
  await dump.readable();
  await dump.reopen(options);
  return dump;
}
