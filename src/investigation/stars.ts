import { computed, type ReadonlySignal } from '@preact/signals-core';
import { isAddress, isFlag } from './fields';
import type { RecordKind, RecordLog, RecordOf } from './record-log';
import { REVISION, standing, type Revision } from './revisions';

interface StarFields extends Revision {
  address: string;
  starred: boolean;
}

export const STAR: RecordKind<StarFields> = {
  kind: 'star',
  version: 1,
  fields: { ...REVISION, address: isAddress, starred: isFlag },
};

/** One dump's starred objects. A star outlives a removal that had not seen it. */
export class Stars {
  /** In the order that they were starred. */
  readonly addresses: ReadonlySignal<string[]>;
  readonly loaded: Promise<void>;
  readonly #standing: ReadonlySignal<RecordOf<StarFields>[]>;
  readonly #log: RecordLog;
  readonly #dump: string;

  constructor(log: RecordLog, dump: string) {
    const { records, loaded } = log.view(STAR, dump);
    this.#log = log;
    this.#dump = dump;
    this.loaded = loaded;
    this.#standing = computed(() => standing(records.value).filter((star) => star.starred));
    this.addresses = computed(() => [...new Set(this.#standing.value.map((star) => star.address))]);
  }

  has(address: string): boolean {
    return this.addresses.value.includes(address);
  }

  set(address: string, starred: boolean): Promise<void> {
    const replaces = this.#standing.value.filter((star) => star.address === address).map((star) => star.id);
    return this.#log.append(STAR, this.#dump, { address, starred, replaces });
  }
}
