import { signal } from '@preact/signals';
import { type Pass, passIn } from '../../webmcp/pairing/link';
import { preference } from '../preference';
import { reportFailure } from '../widgets/toast';

/** The command that this browser pairs with, until the person withdraws that. Port 0 is none. */
export const pairedCommand = preference<Pass>('paired-command', { port: 0 }, { allTabs: true });
export const commandIsRunning = signal(false);

/** Call before anything else reads the address. Most visits have no command, so the rest loads when one comes. */
export function watchPairing(): void {
  // A frame's dialog could be hidden under a decoy, and its parent is to see only the dumps that it posts.
  if (window.top !== window) return;
  const withSteps = (use: (steps: typeof import('./pairing-steps')) => Promise<void>) =>
    void import('./pairing-steps').then(use).catch(reportFailure);
  const follow = (url: string) => {
    const pass = passIn(url);
    if (pass) withSteps(({ followPairingLink }) => followPairingLink(pass));
    return pass;
  };
  window.addEventListener('hashchange', ({ newURL }) => follow(newURL));
  if (follow(location.href)) history.replaceState(null, '', location.pathname + location.search);
  else if (pairedCommand.peek().port) withSteps(({ resumePairing }) => resumePairing());
}
