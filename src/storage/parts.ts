import type { ByteSource } from '../bytes/byte-source';
import { JoinedSource } from '../bytes/sources/joined-source';
import { windowOn } from '../bytes/ranges';
import type { StoredIndex } from './index-store';

/** An index without its bytes: each part's name and length, in the order in which they lie end to end. */
export interface Contents {
  manifest: unknown;
  parts: [name: string, bytes: number][];
}

export function joinParts({ manifest, parts }: StoredIndex<unknown>): {
  contents: Contents;
  whole: JoinedSource;
} {
  return {
    contents: { manifest, parts: Object.entries(parts).map(([name, part]) => [name, part.size]) },
    whole: new JoinedSource(Object.values(parts)),
  };
}

/** Undefined if bytes are missing. */
export function splitParts(contents: Contents, whole: ByteSource): StoredIndex<unknown> | undefined {
  const parts: Record<string, ByteSource> = {};
  let offset = 0;
  for (const [name, bytes] of contents.parts) {
    parts[name] = windowOn(whole, offset, bytes);
    offset += bytes;
  }
  return offset === whole.size ? { manifest: contents.manifest, parts } : undefined;
}
