import { computed, type ReadonlySignal } from '@preact/signals-core';
import { isText } from './fields';
import type { RecordKind, RecordLog, RecordOf } from './record-log';
import { REVISION, standing, type Revision } from './revisions';

interface SavedFields extends Revision {
  name: string;
  /** Empty once the query is removed. */
  sql: string;
}

export type SavedQuery = RecordOf<SavedFields>;
export type PastQuery = RecordOf<{ sql: string }>;

export const SAVED: RecordKind<SavedFields> = {
  kind: 'saved query',
  version: 1,
  fields: { ...REVISION, name: isText, sql: isText },
};
export const PAST: RecordKind<{ sql: string }> = {
  kind: 'past query',
  version: 1,
  fields: { sql: isText },
};

const MOST_LISTED = 200;

/** The SQL that a person has saved or run. Each belongs to a dump, but saved ones are offered on every dump. */
export class Queries {
  /** By name. */
  readonly saved: ReadonlySignal<SavedQuery[]>;
  /** This dump's, newest first, each once. */
  readonly history: ReadonlySignal<PastQuery[]>;
  readonly loaded: Promise<unknown>;

  constructor(
    private readonly log: RecordLog,
    private readonly dump: string,
  ) {
    const [saved, past] = [log.view(SAVED), log.view(PAST, dump)];
    this.loaded = Promise.all([saved.loaded, past.loaded]);
    this.saved = computed(() =>
      standing(saved.records.value)
        .filter(({ sql }) => sql)
        .sort((a, b) => a.name.localeCompare(b.name)),
    );
    this.history = computed(() => {
      const latest = new Map(past.records.value.map((query) => [query.sql, query]));
      return [...latest.values()].sort((a, b) => b.at - a.at).slice(0, MOST_LISTED);
    });
  }

  /** Replaces this dump's query of that name. */
  save(name: string, sql: string): Promise<void> {
    const replaces = this.saved.value
      .filter((it) => it.name === name && it.dump === this.dump)
      .map(({ id }) => id);
    return this.log.append(SAVED, this.dump, { name, sql, replaces });
  }

  remove({ id, name, dump }: SavedQuery): Promise<void> {
    return this.log.append(SAVED, dump, { name, sql: '', replaces: [id] });
  }

  async remember(sql: string): Promise<void> {
    if (this.history.value[0]?.sql !== sql) await this.log.append(PAST, this.dump, { sql });
  }
}
