import { Refusal } from '../../heap/refusal';
import type { OpenDump } from '../dumps/open-dump';
import { quote } from './arguments';
import type { Call } from './tool';

type Asker = Pick<Call, 'host' | 'connection'>;

/** The open dumps that a connection may know of, under the names that it knows them by. */
export function dumpsSeenBy({ host, connection }: Asker): OpenDump[] {
  return host.dumps.open.value.filter((dump) => connection.peer.scope?.(dump) ?? true);
}

/** The dump that `heapDump` names, or the only one. `argument` is what a refusal calls it. */
export function chooseDump(asker: Asker, heapDump: string | undefined, argument = 'heapDump'): OpenDump {
  const seen = dumpsSeenBy(asker);
  const usable = seen.filter((dump) => dump.state.value !== 'failed');
  const named = heapDump ? asker.host.dumps.find(heapDump).filter((dump) => seen.includes(dump)) : seen;
  // A dump that failed does not count as open, but it is chosen last, so that the refusal can give its cause.
  const working = named.filter((dump) => usable.includes(dump));
  if (working.length === 1) return working[0];
  if (working.length === 0 && named.length > 0) return named[named.length - 1];

  const names = (dumps: OpenDump[]) => dumps.map((dump) => dump.name.value).join(', ');
  if (working.length > 1) {
    const problem = heapDump ? `Several open dumps are named ${quote(heapDump)}` : 'Several dumps are open';
    throw new Refusal(`${problem}. Set ${argument} to one of: ${names(working)}.`);
  }
  const missing = heapDump ? `No open dump is named ${quote(heapDump)}.` : 'No heap dump is open.';
  if (usable.length > 0) throw new Refusal(`${missing} Set ${argument} to one of: ${names(usable)}.`);
  throw new Refusal(
    asker.connection.peer.scope
      ? `${missing} An embedding page sees only the dumps that it posts to this frame: post one first.`
      : `${missing} Call open_heap_dumps to see the recent ones, then open_heap_dump, or ask the person to open one.`,
  );
}
