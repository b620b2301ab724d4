interface LaunchQueue {
  setConsumer(consume: (launch: { files: readonly FileSystemFileHandle[] }) => void): void;
}

/** Hands over the files that the installed app was asked to open from the desktop. */
export function onLaunchFiles(open: (handles: FileSystemFileHandle[]) => void): void {
  (window as { launchQueue?: LaunchQueue }).launchQueue?.setConsumer(({ files }) => {
    if (files.length > 0) open([...files]);
  });
}
