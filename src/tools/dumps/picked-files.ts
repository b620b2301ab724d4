import type { DumpFile, FileHandle, FileRef } from '../../bytes/dump-file';
import { fingerprintOf } from '../../bytes/fingerprint';
import { JoinedSource } from '../../bytes/sources/joined-source';
import type { FileVersion } from '../../storage/dump-cache';
import type { Platform } from './platform';

export interface PickedFile {
  file: FileRef;
  /** A drop gives a promise. Nothing waits for it until the dump goes into the recent list. */
  handle?: FileHandle | Promise<FileHandle | FileSystemHandle | null | undefined>;
}

/** What names a dump's file, whether or not it is at hand. */
export interface DumpOrigin extends FileVersion {
  fileName: string;
  fileBytes: number;
}

export interface IdentifiedFiles {
  origin: DumpOrigin;
  /** The main file, then its fragments. */
  picked: PickedFile[];
}

const FRAGMENT = /^(.*)\.p(\d+)$/;

/** Puts each `NAME.p0`, `NAME.p1`… that a JVM had not yet merged behind its `NAME`. */
export function groupFragments(picked: PickedFile[]): PickedFile[][] {
  const groups = new Map(picked.map((one) => [one, [one]]));
  const fragmentNumber = (one: PickedFile) => Number(FRAGMENT.exec(refName(one))?.[2]);
  for (const fragment of picked
    .filter((one) => FRAGMENT.test(refName(one)))
    .sort((a, b) => fragmentNumber(a) - fragmentNumber(b))) {
    const main = picked.find((one) => refName(one) === FRAGMENT.exec(refName(fragment))?.[1]);
    if (main && groups.get(main)?.push(fragment)) groups.delete(fragment);
  }
  return [...groups.values()];
}

export const refName = ({ file }: PickedFile): string => (typeof file === 'string' ? file : file.name);

export async function identify(platform: Platform, picked: PickedFile[]): Promise<IdentifiedFiles> {
  const files = picked.map(({ file }) => platform.openFile(file)) as [DumpFile, ...DumpFile[]];
  const bytes = new JoinedSource(files.map((file) => file.bytes));
  const origin = {
    fileName: files[0].name,
    fileBytes: bytes.size,
    modified: Math.max(...files.map((file) => file.modified)),
    fingerprint: await fingerprintOf(bytes),
  };
  return { origin, picked };
}

/** All of them, or none. */
export async function handlesOf(picked: PickedFile[]): Promise<FileHandle[]> {
  const handles = await Promise.all(
    picked.map(({ handle }) => Promise.resolve(handle).catch(() => undefined)),
  );
  return handles.every(Boolean) ? (handles as FileHandle[]) : [];
}

/** The files behind these handles as they are now, or undefined without permission. */
export async function findFiles(
  platform: Platform,
  handles: FileHandle[],
  mayAsk: boolean,
): Promise<PickedFile[] | undefined> {
  const picked: PickedFile[] = [];
  for (const handle of handles) {
    const file = await platform.findFile(handle, mayAsk);
    if (file === undefined) return undefined;
    picked.push({ file, handle });
  }
  return picked.length > 0 ? picked : undefined;
}
