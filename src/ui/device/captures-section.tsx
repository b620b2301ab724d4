import { browserCaptures } from '../../storage/browser/captures';
import { openHandles } from '../opening/open-files';
import { Bytes } from '../widgets/amounts';
import { Button } from '../widgets/buttons';
import { formatAgo, formatTime } from '../widgets/format';
import { Section } from '../widgets/screen';
import { Failed } from '../widgets/states';
import { reportFailure } from '../widgets/toast';
import { useWork } from '../widgets/use-answer';
import { deleteCapture, deletions, saveCapture } from './captured-files';
import { freshCaptures } from './page-devices';

/** From the files themselves, so that one that never opened, or was forgotten, is listed too. */
export function CapturesSection() {
  const listed = useWork(
    () => browserCaptures.sweep().then(browserCaptures.list),
    [deletions.value, freshCaptures.value],
  );
  // A private window has no file system, and so no captures.
  if ((listed.error as Error | undefined)?.name === 'SecurityError') return null;
  if (listed.error !== undefined) return <Failed error={listed.error} onRetry={listed.retry} />;
  if (!listed.value?.length) return null;
  return (
    <Section title="Taken from devices">
      <p class="muted storage-remark">
        These are not cache: Holdfast keeps each until you delete it. Clearing the site’s data removes them
        too, so save those that matter.
      </p>
      <table class="simple-table storage-table" aria-label="Taken from devices">
        <thead>
          <tr>
            <th>Dump</th>
            <th>Taken</th>
            <th class="numeric">File</th>
            <th>Actions</th>
          </tr>
        </thead>
        <tbody>
          {listed.value.map((capture) => {
            const { name, size, lastModified } = capture.file;
            return (
              <tr key={name}>
                <td class="truncate" title={name}>
                  {name}
                </td>
                <td title={formatTime(lastModified)}>{formatAgo(lastModified)}</td>
                <td class="numeric">
                  <Bytes value={size} />
                </td>
                <td>
                  <div class="row">
                    <Button aria-label={`Open ${name}`} onClick={() => openHandles([capture.handle])}>
                      Open
                    </Button>
                    <Button aria-label={`Save as a file: ${name}`} onClick={() => saveCapture(capture)}>
                      Save as a file
                    </Button>
                    <Button
                      aria-label={`Delete ${name}`}
                      onClick={() => deleteCapture(capture).catch(reportFailure)}
                    >
                      Delete…
                    </Button>
                  </div>
                </td>
              </tr>
            );
          })}
        </tbody>
      </table>
    </Section>
  );
}
