import type { ByteSource } from './byte-source';
import { toHex } from './hex';
import { joinBytes, readRange } from './ranges';

// What people record is filed under these hashes, so nothing here may ever change.
const BLOCKS = 8;
const BLOCK_BYTES = 4096;

/** Tells dumps apart, whatever they are called, from their length and blocks spread from header to end. */
export async function fingerprintOf(source: ByteSource): Promise<string> {
  const lastStart = Math.max(0, source.size - BLOCK_BYTES);
  const starts = Array.from({ length: BLOCKS }, (_, block) => Math.floor((lastStart * block) / (BLOCKS - 1)));
  const blocks = await Promise.all(starts.map((start) => readRange(source, start, start + BLOCK_BYTES)));
  return hash(`${source.size}:`, blocks);
}

/** The last snapshot, which is nearly always the only one, goes by the file's own fingerprint. */
export async function identityOf(fingerprint: string, earlierSnapshot: number | undefined): Promise<string> {
  return earlierSnapshot === undefined ? fingerprint : hash(`${fingerprint}#${earlierSnapshot}`, []);
}

/** As much of an identity as names and links show: enough to tell apart one person's dumps of one name. */
export const shortIdentity = (identity: string): string => identity.slice(0, 6);

async function hash(text: string, blocks: Uint8Array[]): Promise<string> {
  const digest = await crypto.subtle.digest(
    'SHA-256',
    joinBytes([new TextEncoder().encode(text), ...blocks]),
  );
  return toHex(new Uint8Array(digest, 0, 16));
}
