import { ChevronDown, ChevronRight } from 'lucide-preact';
import { useCallback } from 'preact/hooks';
import { GARBAGE, parseNodeKey, WHOLE_HEAP, type NodeKey } from '../../analyses/dominators/node';
import type { DominatorChild, DominatorGroup } from '../../analyses/dominators/tree';
import { simpleName } from '../../heap/obj';
import { formatCount, nameOf, withoutHiddenSuffix } from '../../heap/wording';
import type { AndroidHeap } from '../../index/model';
import type { Task } from '../../index/task';
import type { Place } from '../../investigation/place';
import type { OpenDump } from '../../tools/dumps/open-dump';
import { inspect } from '../navigation/navigation';
import { useKeptState } from '../navigation/use-kept';
import { Answered } from '../widgets/answered';
import { PlaceLink, Preview } from '../widgets/links';
import { Badge } from '../widgets/states';
import { bytesColumn, countColumn, shareColumn } from '../widgets/table/columns';
import type { Column, LoadRows, TreeRows } from '../widgets/table/table-model';
import { VirtualTable } from '../widgets/table/virtual-table';
import { reportFailure } from '../widgets/toast';
import { useWork } from '../widgets/use-answer';
import { useDump } from '../widgets/use-dump';
import { rowCount, stretchesIn, withNode, type Unfolded } from './unfolded-tree';

type Item = DominatorChild | DominatorGroup;

interface Row {
  item: Item;
  steps: number[];
  parentRow: number;
  unfolded: boolean;
}

interface TreeTableProps {
  node: NodeKey;
  heap: AndroidHeap | undefined;
  placeOf(key: NodeKey): Place;
}

const INDENT = 14;
/** Deeper rows are not indented further, or their names would leave the column. */
const MOST_INDENTS = 24;

const keyOf = (item: Item) => ('group' in item ? item.group : item.address);
/** The garbage of one class is a list of its own. */
const canUnfold = (item: Item) =>
  'group' in item ? !item.group.startsWith(GARBAGE) || item.group === GARBAGE : item.retainedObjects > 0;

/** An object's children are grouped by class, a group's are its members, and the garbage comes last in the heap. */
async function childrenOf(
  dump: OpenDump,
  { key, skipped = 0 }: Pick<Unfolded, 'key' | 'skipped'>,
  heap: AndroidHeap | undefined,
  offset: number,
  limit: number,
  task?: Task,
) {
  const groupByClass = parseNodeKey(key)?.classNames.length === 0;
  const args = {
    object: key,
    heap,
    offset: skipped + offset,
    maxChildren: limit,
    groupByClass,
    largeApart: true,
  };
  const { children, remainder, unreachable, retainedBytes } = await dump.ask('dominatorTree', args, {
    ...task,
    visibility: 'all',
  });
  const { objects = 0, bytes = 0 } = unreachable ?? {};
  const garbage =
    objects > 0
      ? [{ group: GARBAGE, className: 'Garbage', objects, shallowBytes: bytes, retainedBytes: bytes }]
      : [];
  return {
    items: [...children, ...garbage].slice(0, limit),
    count: offset + children.length + (remainder?.children ?? 0) + garbage.length,
    bytes: retainedBytes + bytes,
  };
}

export function TreeTable(props: TreeTableProps) {
  const dump = useDump();
  const top = useWork((task) => childrenOf(dump, { key: props.node }, props.heap, 0, 0, task), [dump]);
  return (
    <Answered answer={top}>{({ count, bytes }) => <Rows {...props} count={count} bytes={bytes} />}</Answered>
  );
}

function Rows({ node, heap, placeOf, count, bytes }: TreeTableProps & { count: number; bytes: number }) {
  const dump = useDump();
  const [root, setRoot] = useKeptState<Unfolded>(`unfolded ${node} ${heap} ${dump.revision.value}`, {
    key: node,
    children: count,
    unfolded: new Map(),
  });

  const rows = useCallback<LoadRows<Row>>(
    async ({ offset, limit }, task) => {
      const stretches = stretchesIn(root, offset, offset + limit).map(
        async ({ parent, steps, parentRow, firstChild, count }) => {
          const { items } = await childrenOf(dump, parent, heap, firstChild, count, task);
          return items.map((item, i) => ({
            item,
            steps: [...steps, firstChild + i],
            parentRow,
            unfolded: parent.unfolded.has(firstChild + i),
          }));
        },
      );
      return { total: rowCount(root), rows: (await Promise.all(stretches)).flat() };
    },
    [dump, root, dump.fileAccess.value === 'attached'],
  );

  async function toggle({ item, steps, unfolded }: Row) {
    const source = { key: keyOf(item), skipped: 'group' in item ? item.apart : 0 };
    const opened = unfolded
      ? undefined
      : { ...source, children: (await childrenOf(dump, source, heap, 0, 0)).count, unfolded: new Map() };
    setRoot((last) => withNode(last, steps, opened));
  }

  const tree: TreeRows<Row> = {
    level: ({ steps }) => steps.length,
    expanded: ({ item, unfolded }) => (canUnfold(item) ? unfolded : undefined),
    toggle: (row) => void toggle(row).catch(reportFailure),
    parentIndex: ({ parentRow }) => (parentRow < 0 ? undefined : parentRow),
  };
  const columns: Column<Row>[] = [
    { id: 'level', title: 'Level', exportOnly: true, value: ({ steps }) => steps.length },
    {
      id: 'name',
      title: 'Object',
      value: ({ item }) => ('classObjectOf' in item ? `class ${item.classObjectOf}` : item.className),
      cell: (row) => <Name row={row} tree={tree} place={placeOf(keyOf(row.item))} />,
    },
    {
      id: 'address',
      title: 'Address',
      exportOnly: true,
      value: ({ item }) => ('address' in item ? item.address : undefined),
    },
    {
      ...countColumn<Row>('holds', 'Objects held', ({ item }) =>
        'group' in item ? undefined : item.retainedObjects,
      ),
      optional: true,
      width: 110,
    },
    { ...bytesColumn<Row>('shallow', 'Shallow', ({ item }) => item.shallowBytes), optional: true },
    bytesColumn('retained', 'Retained', ({ item }) => item.retainedBytes),
    shareColumn(node === WHOLE_HEAP ? 'Of the heap' : 'Share', ({ item }) => item.retainedBytes / bytes),
  ];
  return (
    <VirtualTable
      label="Dominator tree"
      columns={columns}
      rows={rows}
      tree={tree}
      onActive={({ item }) => 'address' in item && inspect(item.address)}
      empty="Nothing else would be freed with it."
    />
  );
}

function Name({ row, tree, place }: { row: Row; tree: TreeRows<Row>; place: Place }) {
  const { item, steps, unfolded } = row;
  return (
    <span class="tree-name" style={{ paddingLeft: `${INDENT * Math.min(MOST_INDENTS, steps.length - 1)}px` }}>
      {canUnfold(item) ? (
        <button
          type="button"
          class="tree-toggle"
          aria-label={unfolded ? 'Fold' : 'Unfold'}
          onClick={() => tree.toggle(row)}
        >
          {unfolded ? <ChevronDown /> : <ChevronRight />}
        </button>
      ) : (
        <span class="tree-toggle" />
      )}
      {'group' in item ? (
        <span class="truncate">
          <PlaceLink place={place} title={item.className}>
            {withoutHiddenSuffix(simpleName(item.className))}
          </PlaceLink>
          <span class="muted">
            {' '}
            ×{formatCount(item.objects)}
            {item.apart && ' more'}
          </span>
        </span>
      ) : (
        <span class="truncate">
          {item.field && `${item.field}: `}
          <PlaceLink class="object-link" place={place} title={item.classObjectOf ?? item.className}>
            {nameOf(item)}
            <span class="address"> {item.address}</span>
          </PlaceLink>
          <Preview obj={item} /> {item.strength && <Badge>{item.strength}</Badge>}
        </span>
      )}
    </span>
  );
}
