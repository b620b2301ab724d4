import { Database } from 'lucide-preact';
import { isObjRow } from '../../heap/obj';
import { isRecord } from '../../investigation/fields';
import { queryForClasses, queryForLoaders, queryForObjects, queryForPackages } from '../../sql/starters';
import type { OpenDump } from '../../tools/dumps/open-dump';
import { go } from '../navigation/navigation';
import { Button } from '../widgets/buttons';

export const openInSql = (query: string, dump?: OpenDump): void => go({ kind: 'sql', query }, { dump });

export function OpenInSql({ query }: { query: () => string }) {
  return (
    <Button kind="quiet" icon={Database} onClick={() => openInSql(query())}>
      Open in SQL
    </Button>
  );
}

const isNamed = (value: unknown): value is { className: string; address?: string; classes?: number } =>
  isRecord(value) && typeof value.className === 'string';

/** The row itself, then its fields, or its cells if it is a query's. */
const partsOf = (row: unknown): unknown[] => [row, ...Object.values(row ?? {})];

/** For the footer of any table: offers the selected rows' objects, or else their classes. */
export function OpenRowsInSql({ rows }: { rows: readonly unknown[] }) {
  const objects = rows.flatMap((row) => partsOf(row).find(isObjRow) ?? []);
  if (objects.length > 0) return <OpenInSql query={() => queryForObjects(objects)} />;
  const named = rows.flatMap(partsOf).filter(isNamed);
  if (named.length === 0) return null;
  const names = [...new Set(named.map(({ className }) => className))];
  // A row that sums classes is a loader's, or with no address a package's.
  const loaders = named.flatMap(({ address }) => (address ? { address } : []));
  const ofSums = () => (loaders.length > 0 ? queryForLoaders(loaders) : queryForPackages(names));
  return <OpenInSql query={named[0].classes === undefined ? () => queryForClasses(names) : ofSums} />;
}
