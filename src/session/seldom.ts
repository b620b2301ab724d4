/** Each report repaints the page, which without a GPU takes a core from the work that it reports on. */
const INTERVAL_MS = 200;

/** Passes on the first report of progress, and then a few each second. */
export function seldom<Progress>(report: (progress: Progress) => void): (progress: Progress) => void {
  let last = -Infinity;
  return (progress) => {
    if (performance.now() - last < INTERVAL_MS) return;
    last = performance.now();
    report(progress);
  };
}
