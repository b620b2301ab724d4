import { DumpSession } from '../../session/dump-session';
import { nodePlatform } from './platform';
import { exposeToParent } from './threads';

exposeToParent(new DumpSession(nodePlatform()));
