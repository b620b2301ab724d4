import { lazy } from '../widgets/lazy';
import { connections, origins } from './agents';

// Most visits have no agent, so its controls load when one comes.
const Indicator = lazy(() => import('./agent-indicator'));
const OriginDialog = lazy(() => import('./origin-dialog'));

export function AgentsItem() {
  return connections.open.value.length + connections.barred.value.length > 0 ? <Indicator /> : null;
}

export function OriginQuestion() {
  const question = origins.asking.value;
  return question ? <OriginDialog key={question.origin} {...question} /> : null;
}
