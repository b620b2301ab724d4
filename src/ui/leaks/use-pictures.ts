import type { Task } from '../../index/task';
import type { Missing } from '../../leaks/android/pixels';
import type { OpenDump } from '../../tools/dumps/open-dump';
import { useWork } from '../widgets/use-answer';
import { useDump } from '../widgets/use-dump';

export type Picture = ImageBitmap | Missing | 'unreadable';

/** Bitmaps' pictures by address, decoded by the browser. Undefined while they load, and without the file. */
export function usePictures(addresses: string[], longestSide: number): Map<string, Picture> | undefined {
  const dump = useDump();
  const load = async (task: Task) =>
    new Map(
      await Promise.all(
        addresses.map(
          async (address) => [address, await pictureOf(dump, address, longestSide, task)] as const,
        ),
      ),
    );
  const wanted = addresses.length > 0 && dump.fileAccess.value === 'attached';
  return useWork(wanted ? load : undefined, [dump, addresses.join(), longestSide]).value;
}

async function pictureOf(
  dump: OpenDump,
  object: string,
  longestSide: number,
  { signal }: Task,
): Promise<Picture> {
  try {
    const image = await dump.ask('bitmapImage', { object, longestSide }, { signal, visibility: 'all' });
    if ('missing' in image) return image.missing;
    if ('rgba' in image) return await createImageBitmap(new ImageData(image.rgba, image.width, image.height));
    // A screen of full-size pictures would take more memory than the dump.
    const whole = await createImageBitmap(new Blob([image.encoded], { type: image.type }));
    const scale = Math.min(1, longestSide / Math.max(whole.width, whole.height));
    const size = {
      resizeWidth: Math.ceil(whole.width * scale),
      resizeHeight: Math.ceil(whole.height * scale),
    };
    return await createImageBitmap(whole, size).finally(() => whole.close());
  } catch {
    return 'unreadable';
  }
}
