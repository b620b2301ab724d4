import { rangeUrl } from '../../bytes/sources/browser-served-source';
import type { ServedFile } from '../../bytes/dump-file';
import { Refusal } from '../../heap/refusal';
import type { PickedFile } from '../../tools/dumps/picked-files';
import type { PeerFiles } from '../../tools/registry/peer-files';
import type { CommandFunctions, Remote } from './protocol';

export const pickServed = (files: ServedFile[]): PickedFile[] =>
  files.map((file) => ({ file, handle: file.url }));

/** An agent's disk as a window reaches it. The command applies the rules. */
export function commandFiles(command: Remote<CommandFunctions>, session: string): PeerFiles {
  return {
    async find(given) {
      const { path, files } = await command.findDump(session, given);
      return { path, picked: pickServed(files) };
    },
    async read(path) {
      const file = await command.findFile(session, path);
      const response = await fetch(rangeUrl(file, 0, file.size));
      if (!response.ok) throw new Refusal(await response.text());
      return response.blob();
    },
    async startExport(file, dump) {
      const id = await command.startExport(session, file, typeof dump === 'string' ? dump : '');
      return {
        write: (text, isFirst) => command.writeExport(id, text, isFirst),
        finish: () => command.finishExport(id),
        discard: () => command.discardExport(id),
      };
    },
  };
}
