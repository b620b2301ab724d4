import { Button } from '../widgets/buttons';
import { acceptUpdate, update } from './service-worker-client';
import './update-prompt.css';

export function UpdatePrompt() {
  if (!update.value) return null;
  return (
    <div class="update-prompt" role="status">
      <span>A new version of Holdfast is ready.</span>
      <Button kind="primary" onClick={acceptUpdate}>
        Update and reload
      </Button>
      <Button kind="quiet" onClick={() => (update.value = undefined)}>
        Later
      </Button>
    </div>
  );
}
