export interface ChosenFile {
  file: File;
  /** Lets the file be read again on a later visit. Only Chromium gives one. */
  handle?: FileSystemFileHandle | Promise<FileSystemFileHandle>;
}

export const withFile = async (handle: FileSystemFileHandle): Promise<ChosenFile> => ({
  file: await handle.getFile(),
  handle,
});

/** Offers every file, since a dump is known by its content. Empty if the person cancels. */
export async function pickFiles(): Promise<ChosenFile[]> {
  // Firefox and Safari have no such picker, and a frame may not use it.
  if (!('showOpenFilePicker' in window) || window !== top) return pickPlainFiles();
  try {
    return await Promise.all((await showOpenFilePicker({ id: 'dumps', multiple: true })).map(withFile));
  } catch (error) {
    if ((error as Error).name === 'AbortError') return [];
    throw error;
  }
}

export function pickPlainFiles(): Promise<ChosenFile[]> {
  const input = Object.assign(document.createElement('input'), { type: 'file', multiple: true });
  return new Promise((resolve) => {
    input.onchange = input.oncancel = () => resolve([...(input.files ?? [])].map((file) => ({ file })));
    input.click();
  });
}
