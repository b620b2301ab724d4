import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { gzipSync } from 'node:zlib';
import { onTestFinished } from 'vitest';

export const PROJECT = resolve(import.meta.dirname, '../..');
export const SAMPLE = join(PROJECT, 'public/sample.hprof.gz');

/** Other projects' dumps, with Eclipse MAT's answers. They are kept out of this one, so tests skip without them. */
export const PUBLIC_DUMPS = process.env.HOLDFAST_DUMPS ?? resolve(PROJECT, '../shared/dumps');
export const hasPublicDumps = existsSync(PUBLIC_DUMPS);
export const publicDump = (name: string) => join(PUBLIC_DUMPS, name);

/** A folder that is removed when the running test ends. */
export function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'holdfast-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function temporaryFile(name: string, content: Uint8Array | string) {
  const file = join(temporaryFolder(), name);
  writeFileSync(file, content);
  return file;
}

/** Compresses as the JVM does: one gzip member after another. */
export function gzipInMembers(bytes: Uint8Array, memberBytes: number) {
  const members = [];
  for (let at = 0; at < bytes.length; at += memberBytes)
    members.push(gzipSync(bytes.subarray(at, at + memberBytes)));
  return new Uint8Array(Buffer.concat(members));
}
