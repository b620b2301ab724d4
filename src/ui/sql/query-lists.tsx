import { Trash2 } from 'lucide-preact';
import type { Queries, SavedQuery } from '../../investigation/queries';
import { leaveToLog } from '../investigation/recorded';
import { Button, IconButton } from '../widgets/buttons';
import { confirmDialog, Dialog, showDialog } from '../widgets/dialog';
import { formatAgo } from '../widgets/format';
import { Empty } from '../widgets/states';
import { toast } from '../widgets/toast';

interface ListProps {
  queries: Queries;
  onLoad(sql: string): void;
}

export function QueryButton({
  title,
  sql,
  onLoad,
}: {
  title: string;
  sql: string;
  onLoad(sql: string): void;
}) {
  return (
    <button type="button" class="sql-query" title={sql} onClick={() => onLoad(sql)}>
      <span class="truncate">{title}</span>
      <code class="truncate muted">{sql}</code>
    </button>
  );
}

export function SavedList({ queries, onLoad }: ListProps) {
  async function remove(query: SavedQuery) {
    const question = { title: 'Remove this query?', message: query.name, confirm: 'Remove', danger: true };
    if (await confirmDialog(question)) leaveToLog(queries.remove(query));
  }
  if (queries.saved.value.length === 0)
    return <Empty>A query that you save is offered here, on every dump.</Empty>;
  return (
    <div class="sql-list">
      {queries.saved.value.map((query) => (
        <div class="sql-item" key={query.id}>
          <QueryButton title={query.name} sql={query.sql} onLoad={onLoad} />
          <IconButton icon={Trash2} label={`Remove ${query.name}`} onClick={() => void remove(query)} />
        </div>
      ))}
    </div>
  );
}

export function HistoryList({ queries, onLoad }: ListProps) {
  if (queries.history.value.length === 0)
    return <Empty>The queries that you run on this dump are listed here.</Empty>;
  return (
    <div class="sql-list">
      {queries.history.value.map(({ id, at, sql }) => (
        <QueryButton key={id} title={formatAgo(at)} sql={sql} onLoad={onLoad} />
      ))}
    </div>
  );
}

export async function askToSave(queries: Queries, sql: string): Promise<void> {
  if (!sql.trim()) return toast('Write a query first.');
  const name = await showDialog<string>((close) => (
    <Dialog title="Save the query" onClose={() => close()}>
      <form
        class="row"
        onSubmit={(event) => {
          event.preventDefault();
          close(String(new FormData(event.currentTarget).get('name')).trim());
        }}
      >
        <input
          class="input sql-save-name"
          name="name"
          aria-label="Name"
          placeholder="Name"
          required
          autofocus
        />
        <Button kind="primary" type="submit">
          Save
        </Button>
      </form>
    </Dialog>
  ));
  if (!name) return;
  leaveToLog(queries.save(name, sql));
  toast(`Saved “${name}”.`);
}
