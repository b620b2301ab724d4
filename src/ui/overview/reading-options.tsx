import type { IndexChoices, OpenDump } from '../../tools/dumps/open-dump';
import { Select } from '../widgets/inputs';
import { reportFailure } from '../widgets/toast';

const ACCOUNTINGS = [
  { value: 'jvm', label: 'Sizes as in the JVM' },
  { value: 'mat', label: 'Sizes as in Eclipse MAT' },
] as const;

/** The choices that index the dump again. */
export function ReadingOptions({ dump }: { dump: OpenDump }) {
  const summary = dump.summary.value;
  if (!summary) return null;
  const { accounting, snapshot, snapshots } = summary;
  const reopen = (changes: IndexChoices) => void dump.reopen(changes).catch(reportFailure);
  return (
    <>
      {snapshots > 1 && (
        <Select
          label="Snapshot"
          options={Array.from({ length: snapshots }, (_, at) => ({
            value: at + 1,
            label: `Snapshot ${at + 1} of ${snapshots}`,
          }))}
          value={snapshot}
          onChange={(chosen) => reopen({ snapshot: chosen })}
        />
      )}
      <Select
        label="Accounting"
        options={ACCOUNTINGS}
        value={accounting}
        onChange={(chosen) => reopen({ accounting: chosen })}
      />
    </>
  );
}
