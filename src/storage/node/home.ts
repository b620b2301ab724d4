import { chmodSync, mkdirSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { FolderCache } from './folder-cache';

const DEFAULT_CACHE_GB = 10;

/** A path in `HOLDFAST_HOME`, where everything that outlives a command is kept. */
export const inHome = (...names: string[]): string =>
  join(resolve(process.env.HOLDFAST_HOME || join(homedir(), '.holdfast')), ...names);

/** Call before anything is stored. What is inside then inherits the mask, workers' files too. */
export function makeHomePrivate(): void {
  process.umask(0o077);
  mkdirSync(inHome(), { recursive: true });
  const { mode } = statSync(inHome());
  // A sticky folder, such as /tmp, is everyone's. What is made in it is still private.
  if (mode & 0o077 && !(mode & 0o1000)) chmodSync(inHome(), 0o700);
}

export function homeCache(): FolderCache {
  const { HOLDFAST_CACHE_GB: given } = process.env;
  const gigabytes = given ? Number(given) : DEFAULT_CACHE_GB;
  if (!(gigabytes >= 0)) throw new Error(`HOLDFAST_CACHE_GB must be a number of gigabytes, not "${given}".`);
  return new FolderCache(inHome('cache'), gigabytes * 1e9);
}
