import { PanelLeft, PanelRight } from 'lucide-preact';
import { useEffect } from 'preact/hooks';
import { inspected } from '../navigation/navigation';
import type { Tab } from '../navigation/tab';
import { NotePane } from '../notes/note-pane';
import { runCommandKey } from '../palette/commands';
import { ChainPane } from '../panes/chain-pane';
import { ObjectPane } from '../panes/object-pane';
import { SCREENS } from '../screens';
import { screenOf } from '../shell/lazy-parts';
import { FaultBoundary } from '../widgets/fault-boundary';
import { useAnswer } from '../widgets/use-answer';
import { DumpContext } from '../widgets/use-dump';
import { Banners, UnmetLink } from './banners';
import { FailedOpen } from './failed-open';
import { Indexing } from './indexing';
import { chainLayout, objectLayout } from './layout';
import { Pane } from './pane';
import { Sidebar } from './sidebar';
import { useAgentsFirst } from './use-agents-first';
import './workspace.css';

/** Everything under the top bar while a dump is in sight. */
export default function Workspace({ tab }: { tab: Tab }) {
  return (
    <DumpContext.Provider key={tab.dump.id} value={tab.dump}>
      <DumpView tab={tab} />
    </DumpContext.Provider>
  );
}

function DumpView({ tab }: { tab: Tab }) {
  const { dump } = tab;
  const state = dump.state.value;
  const isReadable = useAgentsFirst(state === 'saving' || state === 'ready');
  return (
    <div class="workspace">
      {state !== 'failed' && <Sidebar place={tab.place.value} />}
      <main>
        <div class="banners">
          <UnmetLink dump={dump} />
          {isReadable && <Banners dump={dump} />}
        </div>
        {state !== 'failed' && !isReadable && <Indexing dump={dump} />}
        {state === 'failed' && <FailedOpen dump={dump} />}
        {isReadable && <Panes tab={tab} />}
      </main>
    </div>
  );
}

function Panes({ tab }: { tab: Tab }) {
  const place = tab.place.value;
  const wanted = inspected.value;
  // The screen says that nothing is at an address, and the panes need not repeat it.
  const found = useAnswer('objects', wanted === undefined ? undefined : { addresses: [wanted] });
  const address = !found.loading && found.value?.[0] === null ? undefined : wanted;
  const hasSides = address !== undefined || SCREENS[place.kind].keepsPanes;
  const Screen = screenOf(place.kind);
  useEffect(() => {
    window.addEventListener('keydown', runCommandKey);
    return () => window.removeEventListener('keydown', runCommandKey);
  }, []);
  return (
    <div class={address ? 'panes' : 'panes vacant'}>
      {hasSides && (
        <Pane key="chain" layout={chainLayout} side="left" label="Chain from a GC root" icon={PanelLeft}>
          <ChainPane address={address} />
        </Pane>
      )}
      <div key="middle" class="middle">
        <FaultBoundary key={`${tab.id}/${place.kind}`}>
          <Screen dump={tab.dump} place={place} />
        </FaultBoundary>
        <NotePane tab={tab} />
      </div>
      {hasSides && (
        <Pane key="object" layout={objectLayout} side="right" label="Object" icon={PanelRight}>
          <ObjectPane address={address} />
        </Pane>
      )}
    </div>
  );
}
