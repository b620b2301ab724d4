import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import type { OpenDump } from '../../tools/dumps/open-dump';

export const DumpContext = createContext<OpenDump | undefined>(undefined);

/** The dump that the surrounding screen or pane shows. */
export function useDump(): OpenDump {
  const dump = useContext(DumpContext);
  if (!dump) throw new Error('This part of the window needs an open dump.');
  return dump;
}
