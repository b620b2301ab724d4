import { expose } from 'comlink';
import { DumpSession } from '../../session/dump-session';
import { acquire } from '../../storage/browser/locks';
import { browserPlatform } from './platform';

expose(new DumpSession(browserPlatform));

// The page waits on this lock to learn that the worker has ended.
const lifeLock = `holdfast-worker:${crypto.randomUUID()}`;
void acquire(lifeLock).then(() => postMessage({ lifeLock }));
