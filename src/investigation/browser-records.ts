import { BrowserRecordStore } from '../storage/browser-record-store';
import { RecordLog } from './record-log';

/** The page's one record log. */
export const records = new RecordLog(new BrowserRecordStore());
