import { signal } from '@preact/signals';
import type { ComponentType } from 'preact';
import { Failed, Loading } from './states';

/** A component whose code is fetched when it is first drawn, or earlier through `preload`. */
export function lazy<Props extends object>(load: () => Promise<{ default: ComponentType<Props> }>) {
  const loaded = signal<{ default?: ComponentType<Props>; error?: string }>({});
  let started: Promise<unknown> | undefined;
  const preload = () =>
    (started ??= load().then(
      (module) => (loaded.value = module),
      () =>
        (loaded.value = {
          error: 'This part of Holdfast could not be loaded. Reload the page to fetch it again.',
        }),
    ));
  function Lazy(props: Props) {
    const { default: Component, error } = loaded.value;
    void preload();
    // Browsers remember a failed import until the page is reloaded.
    if (error) return <Failed error={error} onRetry={() => location.reload()} />;
    return Component ? <Component {...props} /> : <Loading label="Loading…" />;
  }
  return Object.assign(Lazy, { preload });
}
