import { accessSync, constants, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { Refusal } from '../../heap/refusal';
import type { PickedFile } from '../../tools/dumps/picked-files';

const ABSENT = ['ENOENT', 'ENOTDIR', 'ENAMETOOLONG', 'ERR_INVALID_ARG_VALUE'];

/** No shell stands between an MCP client and this command, or expands the tilde in `path=~/a`. */
export const absolutePath = (path: string, folder = process.cwd()): string =>
  resolve(folder, path.replace(/^~(?=$|[\\/])/, homedir));

/** Whether a regular file is there. Anything else that is there is refused unopened: a pipe would block for ever. */
export function isFileAt(path: string): boolean {
  try {
    if (statSync(path).isFile()) return (accessSync(path, constants.R_OK), true);
  } catch (error) {
    const { code = '' } = error as NodeJS.ErrnoException;
    if (ABSENT.includes(code)) return false;
    throw new Refusal(`${path} cannot be read (${code === 'EACCES' ? 'permission denied' : code}).`);
  }
  throw new Refusal(`${path} is not a regular file.`);
}

export function existingFile(path: string): string {
  if (isFileAt(path)) return path;
  throw new Refusal(`There is no file at ${path}.`);
}

/** The path, then those of the fragments that a JVM had not yet merged into it. */
export function withFragments(path: string): string[] {
  const paths = [path];
  while (isFileAt(`${path}.p${paths.length - 1}`)) paths.push(`${path}.p${paths.length - 1}`);
  return paths;
}

export const pickPath = (path: string): PickedFile[] =>
  withFragments(path).map((file) => ({ file, handle: file }));
