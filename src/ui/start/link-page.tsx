import { FolderOpen } from 'lucide-preact';
import { shortIdentity } from '../../bytes/fingerprint';
import { formatBytes } from '../../heap/wording';
import type { Link } from '../../investigation/link';
import { dumps } from '../../tools/dumps/browser-dumps';
import { candidatesFor, followInto, type Candidate } from '../navigation/follow-link';
import { chooseFiles } from '../opening/open-files';
import { titleOf } from '../screens';
import { Button } from '../widgets/buttons';
import { formatTime } from '../widgets/format';
import { Loading, Notice } from '../widgets/states';
import { DumpRow } from './recent-list';

interface LinkPageProps {
  link: Link;
  searching?: boolean;
  problem?: string;
}

/** A link that cannot be followed without the person: it fits several dumps, or none that is known here. */
export function LinkPage({ link, searching, problem }: LinkPageProps) {
  const candidates = candidatesFor(link);
  const failed = dumps.find(link.fileName).find(({ state }) => state.value === 'failed');
  const cause = problem ?? failed?.problem.value;
  if (searching) return <Loading label={`Opening ${link.fileName}…`} />;
  return (
    <main class="start-page">
      <div class="start-column link-page">
        <div class="stack">
          <h1>{candidates.length > 1 ? `Which ${link.fileName}?` : `This link needs ${link.fileName}`}</h1>
          <p class="muted">
            It leads to <strong>{titleOf(link.place)}</strong>. {reasonFor(link, candidates.length)}
          </p>
          {cause && <Notice kind="danger">{cause}</Notice>}
          {candidates.length > 0 && (
            <ul class="plain-list dump-list">
              {candidates.map((candidate) => (
                <CandidateRow candidate={candidate} link={link} />
              ))}
            </ul>
          )}
          <div class="row hero-actions">
            <Button
              kind={candidates.length > 0 ? undefined : 'primary'}
              icon={FolderOpen}
              onClick={chooseFiles}
            >
              Choose the file…
            </Button>
            <span class="muted">or drop it anywhere on this page</span>
          </div>
        </div>
      </div>
    </main>
  );
}

function reasonFor({ fileName, identity }: Link, fitting: number): string {
  if (fitting > 1) return `It gives only a file name, and ${fitting} dumps have that name.`;
  if (fitting === 1) return 'This dump fits it.';
  const namesakes = dumps.findRecent(fileName).length;
  return identity && namesakes > 0
    ? `The ${fileName} that this browser knows is another dump: the link’s has the identity ${identity}.`
    : 'That dump is neither open nor in the recent list.';
}

function CandidateRow({ candidate, link }: { candidate: Candidate; link: Link }) {
  const isOpen = 'open' in candidate;
  const { fileName, fileBytes, modified, fingerprint } = isOpen ? candidate.open.origin : candidate.recent;
  return (
    <DumpRow
      name={`${fileName}~${shortIdentity(fingerprint)}`}
      badge={isOpen ? 'open' : undefined}
      facts={[formatBytes(fileBytes), `written ${formatTime(modified)}`]}
      onClick={() => followInto(candidate, link)}
    />
  );
}
