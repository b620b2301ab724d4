import { signal } from '@preact/signals';
import { X } from 'lucide-preact';
import { IconButton } from './buttons';
import { messageOf } from './format';
import { Notice } from './states';

interface Toast {
  text: string;
  kind: 'info' | 'danger';
}

const SHOWN_MS = 5000;
const MOST_SHOWN = 4;
const toasts = signal<Toast[]>([]);
const dismiss = (gone: Toast) => (toasts.value = toasts.value.filter((other) => other !== gone));

/** News goes away by itself. A failure stays until it is dismissed. */
export function toast(text: string, kind: Toast['kind'] = 'info'): void {
  const added = { text, kind };
  toasts.value = [...toasts.value.filter((other) => other.text !== text), added].slice(-MOST_SHOWN);
  if (kind === 'info') setTimeout(dismiss, SHOWN_MS, added);
}

/** For the `catch` of something a click started. The person's own cancelling is no failure. */
export function reportFailure(error: unknown): void {
  if (!(error instanceof Error && error.name === 'AbortError')) toast(messageOf(error), 'danger');
}

export function copyText(text: string, what: string): void {
  navigator.clipboard.writeText(text).then(() => toast(`Copied ${what}.`), reportFailure);
}

export function Toasts() {
  return (
    <section class="toasts" aria-label="Messages" aria-live="polite">
      {toasts.value.map((shown) => (
        <Notice
          key={shown.text}
          kind={shown.kind}
          actions={<IconButton icon={X} label="Dismiss" onClick={() => dismiss(shown)} />}
        >
          {shown.text}
        </Notice>
      ))}
    </section>
  );
}
