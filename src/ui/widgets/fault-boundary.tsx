import type { ComponentChildren } from 'preact';
import { useErrorBoundary } from 'preact/hooks';
import { messageOf } from './format';
import { Failed } from './states';

/** A fault in one pane leaves the rest of the window, and every open dump, as they were. */
export function FaultBoundary({ children }: { children: ComponentChildren }) {
  const [error, reset] = useErrorBoundary((fault) => reportError(fault));
  return error ? (
    <Failed error={`This could not be drawn: ${messageOf(error)}`} onRetry={reset} />
  ) : (
    <>{children}</>
  );
}
