import { CircleAlert, Info, TriangleAlert, type LucideIcon } from 'lucide-preact';
import type { ComponentChildren } from 'preact';
import { Button } from './buttons';
import { messageOf } from './format';

interface EmptyProps {
  title?: ComponentChildren;
  icon?: LucideIcon;
  /** What to do next. */
  children?: ComponentChildren;
  actions?: ComponentChildren;
}

export function Empty({ title, icon: Icon, children, actions }: EmptyProps) {
  return (
    <div class="state">
      {Icon && <Icon />}
      {title && <strong>{title}</strong>}
      {children && <p>{children}</p>}
      {actions && <div class="row">{actions}</div>}
    </div>
  );
}

export function Failed({ error, onRetry }: { error: unknown; onRetry?(): void }) {
  return (
    <div class="state failed" role="alert">
      <CircleAlert />
      <p>{messageOf(error)}</p>
      {onRetry && <Button onClick={onRetry}>Try again</Button>}
    </div>
  );
}

/** Never animated: under software rendering, a spinner takes a core from the work that it waits for. */
export function ProgressBar({ label, fraction }: { label: string; fraction: number }) {
  const percent = Math.round(fraction * 100);
  return (
    <span class="progress-bar" role="progressbar" aria-label={label} aria-valuenow={percent}>
      <span style={{ width: `${percent}%` }} />
    </span>
  );
}

interface LoadingProps {
  label?: string;
  progress?: number;
  onCancel?(): void;
}

/** Stays invisible for a moment, so that quick answers do not flash it. */
export function Loading({ label = 'Working…', progress, onCancel }: LoadingProps) {
  return (
    <div class="state loading" role="status" aria-busy="true">
      <p>{label}</p>
      {progress !== undefined && <ProgressBar label={label} fraction={progress} />}
      {onCancel && <Button onClick={onCancel}>Cancel</Button>}
    </div>
  );
}

const NOTICE_ICONS = { info: Info, warning: TriangleAlert, danger: CircleAlert };

interface NoticeProps {
  kind?: keyof typeof NOTICE_ICONS;
  children: ComponentChildren;
  actions?: ComponentChildren;
}

export function Notice({ kind = 'info', children, actions }: NoticeProps) {
  const Icon = NOTICE_ICONS[kind];
  return (
    <div class={`notice ${kind}`} role={kind === 'danger' ? 'alert' : 'status'}>
      <Icon />
      <div class="notice-text">{children}</div>
      {actions && <div class="row">{actions}</div>}
    </div>
  );
}

export function Badge({
  kind,
  children,
}: {
  kind?: 'accent' | 'warning' | 'danger' | 'success';
  children: ComponentChildren;
}) {
  return <span class={`badge ${kind ?? ''}`}>{children}</span>;
}
