import { BYTE_ORDER_MARK, type CsvDestination } from '../../tools/sql/destination';
import { download } from '../widgets/download';

/** Collects blobs, which the browser can keep on disk, and offers them as one file. */
export function csvDownload(file: string): CsvDestination {
  let parts: Blob[] = [];
  return {
    write(text, isFirst) {
      if (isFirst) parts = [new Blob([BYTE_ORDER_MARK])];
      parts.push(new Blob([text]));
    },
    async finish() {
      download(file, new Blob(parts, { type: 'text/csv' }));
      return `${file}, in the browser's downloads`;
    },
    discard: () => void (parts = []),
  };
}
