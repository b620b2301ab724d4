import { readFileSync, rmSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { newSessionId } from '../investigation/agent-log';
import { firstValueOf, namesIn } from '../storage/node/files';
import { inHome } from '../storage/node/home';

/** After this long, a name starts a new session, and a process id may be another shell's. */
const IDLE_MS = 12 * 3600_000;
const LONGEST_NAME_BYTES = 100;
/** PF_FORKNOEXEC in Linux's process flags: a copy of its parent, as a subshell is. */
const FORKED_ONLY = 0x40;

/** The log session of the calls that are given this name, or without one, of those from the same shell. */
export function shellSession(name: string | undefined): string {
  if (name && Buffer.byteLength(name) > LONGEST_NAME_BYTES) {
    throw new Error(`A session's name has at most ${LONGEST_NAME_BYTES} bytes.`);
  }
  const folder = inHome('sessions');
  const path = join(folder, name ? `named-${Buffer.from(name).toString('hex')}` : `shell-${shellKey()}`);
  removeIfIdle(path);
  const session = firstValueOf(path, () => {
    for (const other of namesIn(folder)) removeIfIdle(join(folder, other));
    return newSessionId();
  });
  utimesSync(path, new Date(), new Date());
  return session;
}

function removeIfIdle(path: string): void {
  const usedAt = statSync(path, { throwIfNoEntry: false })?.mtimeMs;
  if (usedAt !== undefined && Date.now() - usedAt > IDLE_MS) rmSync(path, { force: true });
}

/** Linux also tells which parents are only the subshells of `$(holdfast call … | jq)`, and when the shell started. */
function shellKey(pid = process.ppid): string {
  if (process.platform !== 'linux' || pid === 0) return String(pid);
  const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
  // From the third field on: the second is the program's name, which may hold anything.
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  const [parent, flags, startedAt] = [4, 9, 22].map((number) => Number(fields[number - 3]));
  return flags & FORKED_ONLY && parent > 1 ? shellKey(parent) : `${pid}-${startedAt}`;
}
