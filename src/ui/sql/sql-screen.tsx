import { Bookmark, ListTree, PanelRight, Play, Square } from 'lucide-preact';
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { records } from '../../investigation/browser-records';
import { Queries } from '../../investigation/queries';
import { SqlProblem } from '../../sql/model';
import type { OpenDump } from '../../tools/dumps/open-dump';
import { sqlOf } from '../../tools/sql/sql-engine';
import { leaveToLog } from '../investigation/recorded';
import { go } from '../navigation/navigation';
import { preference } from '../preference';
import type { ScreenProps } from '../screens';
import { Button, IconButton } from '../widgets/buttons';
import { Screen } from '../widgets/screen';
import { Outcome } from './outcome';
import { askToSave } from './query-lists';
import { SidePanel } from './side-panel';
import { SqlEditor } from './sql-editor';
import { useRun, type Run } from './use-run';
import './sql.css';

const sideShown = preference('sql-side-panel', true);
/** What was in each dump's editor, and under which link, so that following a result and coming back loses nothing. */
const drafts = new WeakMap<OpenDump, { text: string; query: string | undefined; run?: Run }>();

export default function SqlScreen({ dump, place: { query } }: ScreenProps<'sql'>) {
  const queries = useMemo(() => new Queries(records, dump.identity.value), [dump.identity.value]);
  const draft = drafts.get(dump) ?? { text: '', query: undefined };
  drafts.set(dump, draft);
  const host = useRef<HTMLDivElement>(null);
  const editor = useRef<SqlEditor>(undefined);
  const [run, setRun] = useState(query === undefined || query === draft.query ? draft.run : undefined);
  const answer = useRun(dump, run);

  function start(mode: Run['mode']) {
    const { chosen } = editor.current!;
    if (!chosen.sql.trim()) return;
    setRun((draft.run = { ...chosen, mode }));
    leaveToLog(queries.remember(chosen.sql));
    if (mode === 'rows') go({ kind: 'sql', query: (draft.query = chosen.sql) }, { dump, replace: true });
  }
  function load(sql: string) {
    // What was typed and never run would otherwise be one undo away and nowhere else.
    if (draft.text.trim() && draft.text !== sql) leaveToLog(queries.remember(draft.text));
    editor.current!.replace(sql);
    start('rows');
  }
  const save = () => void askToSave(queries, editor.current!.chosen.sql);
  const latest = useRef({ start, save });
  latest.current = { start, save };

  useLayoutEffect(() => {
    const created = (editor.current = new SqlEditor(host.current!, dump, draft.text, {
      run: () => latest.current.start('rows'),
      explain: () => latest.current.start('plan'),
      save: () => latest.current.save(),
      changed: (text) => void (draft.text = text),
    }));
    created.focus();
    sqlOf(dump).warm();
    return () => created.destroy();
  }, [dump]);
  useEffect(() => {
    if (query !== undefined && query !== draft.query) load(query);
  }, [dump, query]);
  useEffect(() => {
    if (run) editor.current!.underline(run, answer.error instanceof SqlProblem ? answer.error : undefined);
    // A query that was stopped must not start again by itself when the person comes back.
    if (answer.cancelled) draft.run = undefined;
  }, [run, answer.error, answer.cancelled]);

  const toolbar = (
    <>
      {answer.slow ? (
        <Button kind="danger" icon={Square} onClick={answer.cancel}>
          Stop
        </Button>
      ) : (
        <Button
          kind="primary"
          icon={Play}
          title="Run the selection, or everything (Ctrl+Enter)"
          onClick={() => start('rows')}
        >
          Run
        </Button>
      )}
      <Button icon={ListTree} title="Show the plan (Ctrl+Shift+Enter)" onClick={() => start('plan')}>
        Explain
      </Button>
      <Button icon={Bookmark} title="Save the query (Ctrl+S)" onClick={save}>
        Save
      </Button>
      <IconButton
        icon={PanelRight}
        label="Tables, reference and saved queries"
        aria-pressed={sideShown.value}
        onClick={() => (sideShown.value = !sideShown.value)}
      />
    </>
  );
  return (
    <Screen title="SQL" toolbar={toolbar} fill>
      <div class="sql">
        <div class="sql-main">
          <div class="sql-editor" key={dump.id} ref={host} />
          <Outcome dump={dump} answer={answer} onLoad={load} />
        </div>
        {sideShown.value && (
          <SidePanel queries={queries} onInsert={(text) => editor.current!.insert(text)} onLoad={load} />
        )}
      </div>
    </Screen>
  );
}
