import { signal } from '@preact/signals';
import { toast } from '../widgets/toast';
import { openFiles } from './open-files';

/** Files are being dragged over the window. */
export const dragging = signal(false);

const hasFiles = ({ dataTransfer }: DragEvent) => dataTransfer?.types.includes('Files') ?? false;

/** Takes a drop anywhere. Otherwise the browser would leave the page, and every open dump, to show the file. */
export function watchDrops(): void {
  let lastEntered: EventTarget | null = null;
  window.addEventListener('dragenter', (event) => {
    lastEntered = event.target;
    dragging.value = hasFiles(event);
    // When a redraw puts another element under the pointer, this can be the last event before the drop.
    if (hasFiles(event)) event.preventDefault();
    // The drop goes to this element even if it has been redrawn away by then, and cannot bubble from there.
    event.target?.addEventListener('drop', takeIfDetached);
  });
  window.addEventListener('dragleave', ({ target }) => target === lastEntered && (dragging.value = false));
  // The last element entered may be gone by the time that a drag is given up.
  window.addEventListener('pointermove', () => (dragging.value = false), { passive: true });
  window.addEventListener('dragover', (event) => hasFiles(event) && event.preventDefault());
  window.addEventListener('drop', take);
}

function take(event: DragEvent): void {
  dragging.value = false;
  if (!hasFiles(event)) return;
  event.preventDefault();
  // The items can be read only during the event.
  const picked = [...event.dataTransfer!.items].flatMap((item) => {
    const file = item.getAsFile();
    if (file && item.webkitGetAsEntry()?.isDirectory) {
      toast(`${file.name} is a folder. Drop the heap dump that is inside it.`, 'danger');
      return [];
    }
    const handle = item.getAsFileSystemHandle?.() as Promise<FileSystemFileHandle> | undefined;
    return file ? [{ file, handle }] : [];
  });
  void openFiles(picked);
}

function takeIfDetached(event: Event): void {
  if (event.currentTarget === event.target && !(event.target as Node).isConnected) take(event as DragEvent);
}
