import type { StoredRecord } from '../storage/record-store';
import { CALL } from './agent-log';
import { faultyField } from './fields';
import { NOTE } from './notes';
import { PAST, SAVED } from './queries';
import type { RecordKind, RecordLog } from './record-log';
import { STAR } from './stars';
import { VERDICT } from './verdicts';

const FORMAT = 'holdfast-investigation';
/** Of the envelope. Each record has a version of its own. */
const VERSION = 1;
/** Far more than years of notes and a hundred agent sessions, and little enough to parse in a tab. */
export const LARGEST_FILE_BYTES = 128 * 2 ** 20;
/** Deeper than any record, and shallow enough to store and write out again. */
const DEEPEST_RECORD = 64;
const KINDS: Kinds = [NOTE, STAR, VERDICT, SAVED, PAST, CALL];

type Kinds = readonly RecordKind<object>[];

export interface DumpName {
  fileName: string;
  identity: string;
}

export interface ImportResult {
  /** The dump that the file is about, which need not be open. */
  dump: DumpName;
  added: number;
  alreadyHere: number;
  /** Of the file's records, those of a kind or version that this one keeps and cannot show. */
  unknown: number;
}

export const investigationFileName = ({ fileName }: DumpName): string => `${fileName}.holdfast.json`;

/** JSON with a record on each line, so that it diffs well. */
export async function exportInvestigation(log: RecordLog, { fileName, identity }: DumpName): Promise<string> {
  const head = JSON.stringify({ format: FORMAT, version: VERSION, dump: { fileName, identity } });
  const lines = (await log.everything(identity)).map((record) => JSON.stringify(record));
  return `${head.slice(0, -1)},"records":[\n${lines.join(',\n')}\n]}\n`;
}

/**
 * Merges a file into the log. A file with any fault changes nothing, and the error says what to do.
 * `otherKinds` are those that other folders define.
 */
export async function importInvestigation(
  log: RecordLog,
  file: Blob,
  otherKinds: Kinds = [],
): Promise<ImportResult> {
  if (file.size > LARGEST_FILE_BYTES) {
    throw refused(
      `it is larger than ${LARGEST_FILE_BYTES / 2 ** 20} MiB, the most that an investigation holds`,
    );
  }
  const { dump, records } = parse(await file.text());
  const kinds = [...KINDS, ...otherKinds];
  let unknown = 0;
  records.forEach((record, place) => {
    const kind = kinds.find(({ kind, version }) => kind === record.kind && version === record.version);
    if (!kind) unknown++;
    const field = kind && faultyField(record, kind.fields);
    if (field)
      throw refused(`record ${place + 1} (${record.kind}) has no valid "${field}"; correct or remove it`);
  });
  const added = await log.merge(records);
  return { dump, added, alreadyHere: records.length - added, unknown };
}

function parse(text: string): { dump: DumpName; records: StoredRecord[] } {
  if (!text.trim()) throw refused('it is empty');
  let file: unknown;
  try {
    file = JSON.parse(text);
  } catch (error) {
    const cause = text.includes(FORMAT) ? 'it is cut short or damaged' : 'it is not JSON in UTF-8';
    throw refused(`${cause} (${(error as Error).message})`);
  }
  if (!isObject(file) || file.format !== FORMAT)
    throw refused('it is not an investigation that Holdfast exported');
  const { version, dump, records } = file;
  if (typeof version === 'number' && version > VERSION) {
    throw refused(`a newer Holdfast wrote it (format ${version}); update this one and try again`);
  }
  if (version !== VERSION) throw refused('it has no format version');
  if (
    !isObject(dump) ||
    typeof dump.fileName !== 'string' ||
    typeof dump.identity !== 'string' ||
    !dump.identity
  ) {
    throw refused('it does not say which dump it is about');
  }
  if (!Array.isArray(records)) throw refused('it has no list of records');
  const { fileName, identity } = dump;
  records.forEach((record: unknown, place) => {
    const fault = faultIn(record, identity);
    if (fault) throw refused(`record ${place + 1} ${fault}`);
  });
  return { dump: { fileName, identity }, records: records as StoredRecord[] };
}

/** What is wrong with a record from outside, if anything is. */
export function faultIn(record: unknown, identity: string): string | undefined {
  if (!isObject(record)) return 'is not an object';
  const missing =
    ['id', 'kind'].find((key) => typeof record[key] !== 'string' || !record[key]) ??
    ['version', 'at'].find((key) => !Number.isFinite(record[key]));
  if (missing) return `has no valid "${missing}"`;
  if (record.dump !== identity) return 'is about another dump';
  return nestsDeeperThan(record, DEEPEST_RECORD) ? `nests deeper than ${DEEPEST_RECORD} levels` : undefined;
}

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null;

const nestsDeeperThan = (value: unknown, levels: number): boolean =>
  isObject(value) &&
  (levels === 0 || Object.values(value).some((inner) => nestsDeeperThan(inner, levels - 1)));

const refused = (cause: string) => new Error(`Nothing was imported from this file: ${cause}.`);
