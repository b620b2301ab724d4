import { FileDown } from 'lucide-preact';
import { OriginQuestion } from '../agents/agent-items';
import { UpdatePrompt } from '../install/update-prompt';
import { view } from '../navigation/navigation';
import { dragging } from '../opening/drop';
import { LinkPage } from '../start/link-page';
import { StartPage } from '../start/start-page';
import { FaultBoundary } from '../widgets/fault-boundary';
import { Toasts } from '../widgets/toast';
import { paletteOpen } from './keys';
import { Palette, screenOf, Workspace } from './lazy-parts';
import { TopBar } from './top-bar';
import './shell.css';

export function App() {
  return (
    <div class="app">
      <TopBar />
      <FaultBoundary>
        <Content />
      </FaultBoundary>
      <Floating />
      <OriginQuestion />
      <UpdatePrompt />
      <Toasts />
    </div>
  );
}

function Content() {
  const shown = view.value;
  switch (shown.kind) {
    case 'start':
      return <StartPage />;
    case 'link':
      return <LinkPage {...shown} />;
    case 'tab':
      return <Workspace tab={shown.tab} />;
    case 'dumpless': {
      const Screen = screenOf(shown.place.kind);
      return (
        <main class="whole-page">
          <Screen place={shown.place} />
        </main>
      );
    }
  }
}

function Floating() {
  return (
    <div class="floating">
      {paletteOpen.value && <Palette onClose={() => (paletteOpen.value = false)} />}
      {dragging.value && (
        <div class="drop-hint">
          <FileDown />
          Drop a heap dump, a mapping.txt or an investigation file
        </div>
      )}
    </div>
  );
}
