import { effect } from '@preact/signals';
import { useEffect, useState } from 'preact/hooks';
import { connections } from '../agents/agents';

/** An agent's next call follows its last answer within this. */
const QUIET_MS = 40;
/** A person never waits longer than this for an agent. */
const LONGEST_WAIT_MS = 400;

const isAgentCalling = () => connections.open.value.some(({ runningCalls }) => runningCalls.value > 0);

/**
 * Follows `isReadable`, a moment late when an agent was waiting for the dump. Its calls pass through the main
 * thread, where drawing the first screen would hold up each of them for longer than the answer takes.
 */
export function useAgentsFirst(isReadable: boolean): boolean {
  const [isReleased, setReleased] = useState(isReadable);
  useEffect(() => {
    if (!isReadable || connections.open.peek().length === 0) return setReleased(isReadable);
    const release = () => setReleased(true);
    const longest = setTimeout(release, LONGEST_WAIT_MS);
    const stopWatching = effect(() => {
      const quiet = isAgentCalling() ? undefined : setTimeout(release, QUIET_MS);
      return () => clearTimeout(quiet);
    });
    return () => {
      clearTimeout(longest);
      stopWatching();
    };
  }, [isReadable]);
  return isReadable && (isReleased || connections.open.peek().length === 0);
}
