import type { Queries } from '../../investigation/queries';
import { EXAMPLES, REFERENCE } from '../../sql/reference';
import { Markdown } from '../markdown/markdown';
import { preference } from '../preference';
import { Segmented } from '../widgets/buttons';
import { HistoryList, QueryButton, SavedList } from './query-lists';
import { SchemaBrowser } from './schema-browser';

const TABS = ['Tables', 'Reference', 'Saved', 'History'];
const tab = preference('sql-side-tab', TABS[0]);

interface SidePanelProps {
  queries: Queries;
  onInsert(text: string): void;
  onLoad(sql: string): void;
}

export function SidePanel({ queries, onInsert, onLoad }: SidePanelProps) {
  return (
    <aside class="sql-side" aria-label="Tables, reference and queries">
      <Segmented label="Show" options={TABS} value={tab.value} onChange={(chosen) => (tab.value = chosen)} />
      {tab.value === 'Tables' && <SchemaBrowser onInsert={onInsert} />}
      {tab.value === 'Saved' && <SavedList queries={queries} onLoad={onLoad} />}
      {tab.value === 'History' && <HistoryList queries={queries} onLoad={onLoad} />}
      {tab.value === 'Reference' && (
        <div class="sql-list sql-reference">
          <h2>Examples</h2>
          {EXAMPLES.map(({ title, sql }) => (
            <QueryButton title={title} sql={sql} onLoad={onLoad} />
          ))}
          <h2>The dialect</h2>
          <Markdown text={REFERENCE} />
        </div>
      )}
    </aside>
  );
}
