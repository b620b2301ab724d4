import type { ComponentChildren } from 'preact';
import './finding.css';

interface FindingProps {
  sentence: ComponentChildren;
  /** What to do about it. */
  advice?: ComponentChildren;
  /** A chart, beside the words. */
  children?: ComponentChildren;
}

/** What a table comes to, above that table. */
export function Finding({ sentence, advice, children }: FindingProps) {
  return (
    <div class="finding">
      <div>
        <p class="finding-sentence">{sentence}</p>
        {advice && <p class="muted">{advice}</p>}
      </div>
      {children}
    </div>
  );
}
