import type { ComponentChildren } from 'preact';
import { useRef } from 'preact/hooks';
import { useKeptScroll } from '../navigation/use-kept-scroll';
import './widgets.css';

interface ScreenProps {
  title: ComponentChildren;
  subtitle?: ComponentChildren;
  toolbar?: ComponentChildren;
  /** The content takes the whole height, without margins, and scrolls by itself: a table or a map. */
  fill?: boolean;
  children?: ComponentChildren;
}

export function Screen({ title, subtitle, toolbar, fill, children }: ScreenProps) {
  const body = useRef<HTMLDivElement>(null);
  useKeptScroll(body);
  return (
    <div class="screen">
      <div class="screen-head">
        <h1 class="truncate">{title}</h1>
        {subtitle && <span class="screen-subtitle muted truncate">{subtitle}</span>}
        {toolbar && <div class="screen-toolbar">{toolbar}</div>}
      </div>
      {fill ? (
        <div class="screen-fill">{children}</div>
      ) : (
        <div ref={body} class="screen-body" tabIndex={0}>
          {children}
        </div>
      )}
    </div>
  );
}

interface SectionProps {
  title: ComponentChildren;
  /** At the far end of the title's line. */
  aside?: ComponentChildren;
  children?: ComponentChildren;
}

export function Section({ title, aside, children }: SectionProps) {
  return (
    <section class="section">
      <div class="section-head">
        <h2>{title}</h2>
        {aside}
      </div>
      {children}
    </section>
  );
}
