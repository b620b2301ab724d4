import { rmSync } from 'node:fs';
import { isRunning, namesIn, readJson, writeWhole } from '../../storage/node/files';
import { inHome } from '../../storage/node/home';

/** How other commands reach a running one. The file is private, so the token says that they are the same user. */
export interface RunningServer {
  port: number;
  token: string;
  servesWindow: boolean;
  startedAt: number;
}

/** Lists this process until the function that this returns is called, or it exits. */
export function announce(server: RunningServer): () => void {
  const path = inHome('servers', String(process.pid));
  const withdraw = () => rmSync(path, { force: true });
  writeWhole(path, JSON.stringify(server));
  process.on('exit', withdraw);
  return withdraw;
}

/** The window's first, then the newest. Clears away what killed processes left. */
export function runningServers(): RunningServer[] {
  const servers = namesIn(inHome('servers')).flatMap((pid) => {
    const path = inHome('servers', pid);
    if (isRunning(Number(pid))) return readJson<RunningServer>(path) ?? [];
    rmSync(path, { force: true });
    return [];
  });
  return servers.sort((a, b) => Number(b.servesWindow) - Number(a.servesWindow) || b.startedAt - a.startedAt);
}
