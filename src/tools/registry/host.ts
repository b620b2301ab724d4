import type { Devices } from '../../device/devices';
import type { Place } from '../../investigation/place';
import type { RecordLog } from '../../investigation/record-log';
import type { Dumps } from '../dumps/dumps';
import type { CsvDestination } from '../sql/destination';
import type { CallDump } from './tool';

/** What the tools work on: the window's dumps and records, or those of a process with no window. */
export interface ToolHost {
  dumps: Dumps;
  records: RecordLog;
  /** What a link starts with. */
  appUrl: string;
  /** Where an export of that name goes, for an agent that has no disk of its own. */
  exportTo?(file: string): CsvDestination | Promise<CsvDestination>;
  /** Android devices, loaded on first use. Refuses where they cannot be reached. */
  devices?(): Promise<Devices>;
  /** Moves the person's window, or says why it did not. Absent when there is no window. */
  show?(dump: CallDump, place: Place): string | undefined;
}
