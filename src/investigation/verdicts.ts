import { computed, type ReadonlySignal } from '@preact/signals-core';
import { greatest } from './exposure';
import { isAddress, isFlag, isText, optional } from './fields';
import { AUTHOR, PERSON, type Author } from './notes';
import type { RecordKind, RecordLog, RecordOf } from './record-log';
import { REVISION, standing, type Revision } from './revisions';

/** STUCK should be gone. EXPECTED belongs in memory. */
export const VERDICTS = ['STUCK', 'EXPECTED', 'UNKNOWN'] as const;
export type Verdict = (typeof VERDICTS)[number];

/** What a question is told of a verdict that a person or an agent recorded. */
export interface RecordedVerdict {
  address: string;
  verdict: Verdict;
  reason: string;
}

interface VerdictFields extends Revision, Author {
  address: string;
  /** Null removes what it replaces. */
  verdict: Verdict | null;
  reason: string;
  /** The reason repeats a person's words, whoever recorded it. */
  quotesPerson?: boolean;
}

export type VerdictRecord = RecordOf<VerdictFields> & RecordedVerdict;

export const LONGEST_REASON = 2000;

export const VERDICT: RecordKind<VerdictFields> = {
  kind: 'verdict',
  version: 1,
  fields: {
    ...REVISION,
    ...AUTHOR,
    address: isAddress,
    verdict: (verdict) => verdict === null || VERDICTS.includes(verdict as Verdict),
    reason: isText,
    quotesPerson: optional(isFlag),
  },
};

/** One dump's recorded verdicts. Of two that did not see each other the later counts, and either outlives a removal. */
export class Verdicts {
  /** One for each object, oldest first. */
  readonly all: ReadonlySignal<VerdictRecord[]>;
  readonly loaded: Promise<void>;
  readonly #standing: ReadonlySignal<VerdictRecord[]>;
  readonly #log: RecordLog;
  readonly #dump: string;

  constructor(log: RecordLog, dump: string) {
    const { records, loaded } = log.view(VERDICT, dump);
    this.#log = log;
    this.#dump = dump;
    this.loaded = loaded;
    this.#standing = computed(() =>
      standing(records.value).filter((record): record is VerdictRecord => record.verdict !== null),
    );
    this.all = computed(() => [
      ...new Map(this.#standing.value.map((record) => [record.address, record])).values(),
    ]);
  }

  at(address: string): VerdictRecord | undefined {
    return this.all.value.find((record) => record.address === address);
  }

  /** Also turns the verdicts on `overruled` into this one, and keeps their old reasons. */
  async set({ address, verdict, reason }: RecordedVerdict, overruled: string[] = [], author = PERSON) {
    const flips = overruled.flatMap((other) => this.at(other) ?? []);
    // A person edits the earlier reason, so theirs may still quote whatever that did.
    const edited = author.agent === undefined ? this.at(address) : undefined;
    const exposure = greatest([author.exposure, edited?.exposure ?? 'none']);
    await Promise.all([
      this.#append(address, verdict, reason, { ...author, exposure }),
      ...flips.map((old) =>
        this.#append(old.address, verdict, `Follows from ${address}. Was ${old.verdict}: ${old.reason}`, {
          ...author,
          exposure: greatest([author.exposure, old.exposure]),
          quotesPerson: old.agent === undefined || old.quotesPerson === true,
        }),
      ),
    ]);
  }

  clear(address: string, author = PERSON): Promise<void> {
    return this.#append(address, null, '', author);
  }

  #append(
    address: string,
    verdict: Verdict | null,
    reason: string,
    author: Author & Pick<VerdictFields, 'quotesPerson'>,
  ): Promise<void> {
    const replaces = this.#standing.value.filter((old) => old.address === address).map(({ id }) => id);
    return this.#log.append(VERDICT, this.#dump, { ...author, address, verdict, reason, replaces });
  }
}
