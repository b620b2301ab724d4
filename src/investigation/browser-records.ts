import { effect } from '@preact/signals-core';
import { BrowserRecordStore } from '../storage/browser/records';
import { RecordLog } from './record-log';

/** The page's one record log. */
export const records = new RecordLog(new BrowserRecordStore());

/** Room can be made at any time, on the storage screen or outside the browser, and nothing tells the page. */
const RETRY_MS = 3000;

// While storage fails, the page holds the only copy of what is new.
effect(() => {
  if (records.problem.value === undefined) return;
  const retrying = setInterval(() => records.flush().catch(() => undefined), RETRY_MS);
  const askFirst = (event: Event) => event.preventDefault();
  addEventListener('beforeunload', askFirst);
  return () => {
    clearInterval(retrying);
    removeEventListener('beforeunload', askFirst);
  };
});
