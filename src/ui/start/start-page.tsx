import { FolderOpen, Lock } from 'lucide-preact';
import { TakeDumpButton } from '../device/take-dump';
import { chooseFiles, openSample } from '../opening/open-files';
import { LISTED_SCREENS } from '../screens';
import { Button } from '../widgets/buttons';
import { PlaceLink } from '../widgets/links';
import { Notice } from '../widgets/states';
import { HowToDump } from './how-to-dump';
import { RecentList } from './recent-list';
import './start.css';

export function StartPage() {
  return (
    <main class="start-page">
      <div class="start-column">
        {!isSecureContext && (
          <Notice kind="danger">
            Browsers withhold storage and hashing from a page served over plain HTTP, so no dump can open
            here. Serve Holdfast over HTTPS, or from localhost.
          </Notice>
        )}
        <div class="hero">
          <div class="stack">
            <h1>What is holding this memory?</h1>
            <p class="muted">Drop a Java or Android heap dump anywhere on this page.</p>
            <div class="row hero-actions">
              <Button kind="primary" icon={FolderOpen} onClick={chooseFiles}>
                Open a heap dump…
              </Button>
              <TakeDumpButton />
              <Button onClick={openSample}>Try a sample</Button>
            </div>
            <div class="row muted hero-promise">
              <Lock />
              It is read on this machine, and never leaves it.
            </div>
          </div>
          <Emblem />
        </div>
        <RecentList />
        <HowToDump />
        <nav class="row start-links" aria-label="More">
          {LISTED_SCREENS.filter(({ dumpless }) => dumpless).map(({ place, title, icon: Icon }) => (
            <PlaceLink class="row" place={place}>
              <Icon />
              {title}
            </PlaceLink>
          ))}
        </nav>
      </div>
    </main>
  );
}

/** x, y, width, height, hue and opacity. */
const BLOCKS = [
  [0, 0, 118, 150, 3, 0.25],
  [7, 7, 68, 86, 3, 1],
  [79, 7, 32, 50, 3, 0.75],
  [79, 61, 32, 32, 3, 0.55],
  [7, 97, 46, 46, 3, 0.75],
  [57, 97, 54, 46, 3, 0.55],
  [122, 0, 78, 72, 1, 0.85],
  [122, 76, 44, 74, 2, 0.7],
  [170, 76, 30, 42, 4, 0.7],
  [170, 122, 30, 28, 8, 0.5],
];

function Emblem() {
  return (
    <svg class="emblem" viewBox="0 0 200 150" aria-hidden="true">
      {BLOCKS.map(([x, y, width, height, hue, opacity]) => (
        <rect {...{ x, y, width, height, opacity }} rx={4} fill={`var(--hue-${hue})`} />
      ))}
    </svg>
  );
}
