import { lazy, Suspense } from 'preact/compat';
import { connections, origins } from './agents';

// Most visits have no agent, so its controls load when one comes.
const Indicator = lazy(() => import('./agent-indicator'));
const OriginDialog = lazy(() => import('./origin-dialog'));

export function AgentsItem() {
  const anyone = connections.open.value.length + connections.barred.value.length > 0;
  return <Suspense fallback={null}>{anyone && <Indicator />}</Suspense>;
}

export function OriginQuestion() {
  const question = origins.asking.value;
  return <Suspense fallback={null}>{question && <OriginDialog key={question.origin} {...question} />}</Suspense>;
}
