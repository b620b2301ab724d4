import type { ByteSource } from '../bytes/byte-source';
import type { IndexStore } from '../storage/index-store';
import { COLUMN_TYPES, type ColumnName, type Columns } from './columns';
import { HeapIndex, type IndexTables } from './heap-index';
import { Column, type Values, type ValuesType } from './machine/column';
import type { Machine } from './machine/machine';

/** Raise this whenever the columns or tables change in form or meaning. Older indexes are then rebuilt. */
const FORMAT_VERSION = 2;
const CHUNK_BYTES = 256 << 10;

interface Manifest {
  formatVersion: number;
  tables: IndexTables;
}

export async function saveIndex(index: HeapIndex, store: IndexStore, key: string): Promise<void> {
  const columns = Object.entries(index.columns);
  const manifest: Manifest = { formatVersion: FORMAT_VERSION, tables: index.tables };
  await store.write(key, {
    manifest,
    parts: Object.fromEntries(columns.map(([name, c]) => [name, bytesOf(c)])),
  });
  const stored = await store.read(key);
  if (stored) for (const [name, column] of columns) index.machine.memory.rehome(column, stored.parts[name]);
}

/** Reads no column: each is paged in, or loaded whole, when something asks for it. */
export async function loadIndex(
  store: IndexStore,
  key: string,
  machine: Machine,
): Promise<HeapIndex | undefined> {
  const stored = await store.read(key);
  const manifest = stored?.manifest as Manifest | undefined;
  if (!stored || manifest?.formatVersion !== FORMAT_VERSION) return undefined;
  const columns = (Object.keys(COLUMN_TYPES) as ColumnName[]).map((name) => {
    const type: ValuesType<Values> = COLUMN_TYPES[name];
    const part = stored.parts[name];
    return [name, new Column(type, part.size / type.BYTES_PER_ELEMENT, 'anything', part)];
  });
  return new HeapIndex(machine, Object.fromEntries(columns) as Columns, manifest.tables);
}

/** Copies each chunk out at once, because a question may move the column before the store has taken it. */
function bytesOf(column: Column): ByteSource {
  return {
    size: column.byteLength,
    read: (offset, length) => column.read(offset, length),
    async *stream(start, end) {
      const buffer = new Uint8Array(Math.min(CHUNK_BYTES, end - start));
      for (let at = start; at < end; at += CHUNK_BYTES) {
        const chunk = buffer.subarray(0, end - at);
        chunk.set(column.read(at, chunk.length));
        yield chunk;
      }
    },
  };
}
