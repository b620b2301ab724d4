import { ChevronDown, ChevronRight } from 'lucide-preact';
import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import { Bytes } from '../widgets/amounts';

interface TreeRowProps {
  /** Names the row to a screen reader. */
  name: string;
  retainedBytes?: number;
  /** What opens beneath the row. Drawn, and so asked for, only then. */
  beneath?: ComponentChildren;
  children: ComponentChildren;
}

export function TreeRow({ name, retainedBytes, beneath, children }: TreeRowProps) {
  const [open, setOpen] = useState(false);
  return (
    <li>
      <div class="tree-row">
        {beneath && (
          <button
            type="button"
            aria-label={`Expand ${name}`}
            aria-expanded={open}
            onClick={() => setOpen(!open)}
          >
            {open ? <ChevronDown /> : <ChevronRight />}
          </button>
        )}
        <span class="truncate">{children}</span>
        {retainedBytes !== undefined && <Bytes value={retainedBytes} />}
      </div>
      {open && <div class="tree-branch">{beneath}</div>}
    </li>
  );
}
