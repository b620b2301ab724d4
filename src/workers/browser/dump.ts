import { expose } from 'comlink';
import { DumpSession } from '../../session/dump-session';
import { holdLifeLock } from './life-lock';
import { browserPlatform } from './platform';

expose(new DumpSession(browserPlatform));
holdLifeLock();
