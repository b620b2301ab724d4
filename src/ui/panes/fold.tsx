import { ChevronDown, ChevronRight } from 'lucide-preact';
import type { ComponentChildren } from 'preact';
import { formatCount } from '../../heap/wording';
import { preference } from '../preference';

const openByName = preference<Record<string, boolean>>('object.sections', {});

interface FoldProps {
  /** A section stays as it was left, from one object to the next. */
  name: string;
  title: string;
  count?: number;
  /** At first. */
  closed?: boolean;
  children: ComponentChildren;
}

/** A section of the object pane. Closed, it asks the dump nothing. */
export function Fold({ name, title, count, closed, children }: FoldProps) {
  const open = openByName.value[name] ?? !closed;
  return (
    <div class="fold" role="group" aria-label={title}>
      <h3>
        <button
          type="button"
          aria-expanded={open}
          onClick={() => (openByName.value = { ...openByName.value, [name]: !open })}
        >
          {open ? <ChevronDown /> : <ChevronRight />}
          {title}
          {count !== undefined && <span class="muted">{formatCount(count)}</span>}
        </button>
      </h3>
      {open && <div class="fold-body">{children}</div>}
    </div>
  );
}
