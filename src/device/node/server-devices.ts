import { FolderCaptures } from '../../storage/node/folder-captures';
import { inHome } from '../../storage/node/home';
import { Devices } from '../devices';
import { ServerBus } from './server-bus';

export const serverDevices = (): Devices =>
  new Devices(new ServerBus(process.env.ANDROID_ADB_SERVER_PORT), new FolderCaptures(inHome('captures')));
