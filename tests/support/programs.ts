import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

export const executable = (name: string) => (process.platform === 'win32' ? `${name}.exe` : name);

/** Every place on PATH that has this program. */
export const onPath = (name: string) =>
  (process.env.PATH ?? '')
    .split(delimiter)
    .map((folder) => join(folder, executable(name)))
    .filter((file) => existsSync(file));
