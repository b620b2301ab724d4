import { Button } from '../../widgets/buttons';
import { Notice } from '../../widgets/states';
import { showConnections } from '../connections/connections-dialog';

/** The failures whose remedy is in the Connections dialog. */
const OF_THE_SETUP = [
  'stopped',
  'insecure',
  'key',
  'credit',
  'no-tools',
  'no-model',
  'wrong-address',
  'context',
];

export function Failure({ message, code, onRetry }: { message: string; code?: string; onRetry?(): void }) {
  const isOfSetup = OF_THE_SETUP.includes(code ?? '');
  return (
    <Notice kind="danger">
      <p>{message}</p>
      {(onRetry || isOfSetup) && (
        <div class="row failure-actions">
          {onRetry && <Button onClick={onRetry}>Try again</Button>}
          {isOfSetup && <Button onClick={() => void showConnections()}>Change the setup</Button>}
        </div>
      )}
    </Notice>
  );
}
