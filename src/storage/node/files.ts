import {
  existsSync,
  linkSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';

// These files are small, and Node reads a small file several times faster when it does not use its thread pool.

/** Another process sees the old content or the new, and never a part. */
export function writeWhole(path: string, content: string | Uint8Array, putInPlace = renameSync): void {
  mkdirSync(dirname(path), { recursive: true });
  const draft = join(dirname(path), `.draft-${process.pid}`);
  try {
    writeFileSync(draft, content);
    putInPlace(draft, path);
  } finally {
    rmSync(draft, { force: true });
  }
}

/** The value in this file, which is made if need be. Processes that race to make it all get the same one. */
export function firstValueOf<Value>(path: string, make: () => Value): Value {
  const stored = readJson<Value>(path);
  if (stored !== undefined) return stored;
  try {
    // A link never replaces, so the first one wins. Only a damaged file is replaced.
    const isDamaged = existsSync(path) && readJson(path) === undefined;
    writeWhole(path, JSON.stringify(make()), isDamaged ? renameSync : linkSync);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
  }
  return readJson<Value>(path)!;
}

/** Undefined for a file that another process has removed, or that a power cut left unfinished. */
export function readJson<Value>(path: string): Value | undefined {
  try {
    return JSON.parse(readFileSync(path, 'utf8')) as Value;
  } catch (error) {
    if (error instanceof SyntaxError || isAbsent(error)) return undefined;
    throw error;
  }
}

/** Without drafts and other hidden files. A folder that was never made is empty. */
export function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder).filter((name) => !name.startsWith('.'));
  } catch (error) {
    if (isAbsent(error)) return [];
    throw error;
  }
}

const isAbsent = (error: unknown) =>
  ['ENOENT', 'ENOTDIR'].includes((error as NodeJS.ErrnoException).code ?? '');

export function isRunning(pid: number): boolean {
  try {
    // Signal 0 only asks.
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}
