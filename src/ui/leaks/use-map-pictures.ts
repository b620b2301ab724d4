import { useMemo } from 'preact/hooks';
import type { MapCell } from '../../analyses/dominators/map';
import { usePictures } from './use-pictures';

const MOST_PICTURES = 60;
const LONGEST_SIDE = 400;
/** A smaller block is a few pixels wide. */
const LEAST_SHARE = 0.0005;
/** A drawable or a view that is mostly its bitmap stands for it. */
const WRAPPER_SHARE = 0.8;

const bitmapsIn = (cell: MapCell): MapCell[] =>
  cell.className === 'android.graphics.Bitmap' && cell.address
    ? [cell]
    : (cell.children ?? []).flatMap(bitmapsIn);

/** The picture to draw on a block, for the largest bitmaps of a map. */
export function useMapPictures(root: MapCell): (cell: MapCell) => ImageBitmap | undefined {
  const largest = useMemo(
    () =>
      bitmapsIn(root)
        .filter(({ bytes }) => bytes >= LEAST_SHARE * root.bytes)
        .sort((a, b) => b.bytes - a.bytes)
        .slice(0, MOST_PICTURES)
        .map(({ address }) => address!),
    [root],
  );
  const pictures = usePictures(largest, LONGEST_SIDE);
  return useMemo(() => {
    const pictureOf = (cell: MapCell, leastBytes: number): ImageBitmap | undefined => {
      const [own, heir] = [pictures?.get(cell.address ?? ''), cell.children?.[0]];
      if (typeof own === 'object') return own;
      return pictures && heir && heir.bytes >= leastBytes ? pictureOf(heir, leastBytes) : undefined;
    };
    return (cell) => pictureOf(cell, WRAPPER_SHARE * cell.bytes);
  }, [pictures]);
}
