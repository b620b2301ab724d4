import { formatBytes, plural } from '../../heap/wording';
import { bitmaps } from '../../leaks/android/bitmaps';
import { columnsOf, type Inspection } from './inspection';

const MOST_PICTURES = 5000;

export const bitmapList: Inspection = {
  title: 'Bitmaps',
  about: 'Android bitmaps by picture, duplicates first. The Bitmaps screen draws them.',
  columns: columnsOf({
    bitmap: ['Bitmap', 'object'],
    width: ['Width', 'count'],
    height: ['Height', 'count'],
    copies: ['Copies', 'count'],
    bytes: ['Pixels', 'bytes'],
    wastedBytes: ['Wasted', 'bytes'],
  }),
  async run(heap, task) {
    const {
      count,
      bytes,
      wastedBytes,
      note = '',
      rows,
    } = await bitmaps(heap, { limit: MOST_PICTURES }, task);
    return {
      summary:
        `${plural(count, 'bitmap')} with ${formatBytes(bytes)}, of which duplicates waste ${formatBytes(wastedBytes)}. ${note}`.trim(),
      rows: rows.map(({ bitmaps: [{ address }], width, height, copies, bytes, wastedBytes }) => ({
        bitmap: heap.resolve(address),
        width,
        height,
        copies,
        bytes,
        wastedBytes,
      })),
    };
  },
};
