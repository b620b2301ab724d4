import type { Visibility } from '../heap/obj';
import { EXPOSURES, isExposure } from '../investigation/exposure';

export const EXIT = { done: 0, failed: 1, refused: 2, leaks: 3 } as const;
export type ExitCode = (typeof EXIT)[keyof typeof EXIT];

export const USAGE = `Holdfast finds what holds the memory in a Java or Android heap dump.

  holdfast [DUMP…]                 Open the app in a browser, on these dumps
  holdfast mcp [DUMP…]             MCP on stdio, into that window
  holdfast mcp --no-ui [DUMP…]     MCP on stdio, with no window
  holdfast call TOOL name=value…   Call one tool. With nothing running, give heapDump=PATH
  holdfast tools [TOOL]            List the tools, or explain one
  holdfast report DUMP             Write the report

  --app URL          Pair with the installed or hosted app at URL (holdfast, mcp)
  --values LEVEL     The heap values to show: none, masked or all (mcp --no-ui, report)
  --session NAME     Log calls with the same name as one session (call)
  --out FILE         Write to FILE, as HTML if it ends in .html (report)
  --format FORMAT    markdown or html (report)
  --mapping FILE     An R8 or ProGuard mapping.txt (report)
  --fail-on-leak     Exit with 3 if the dump has a leak (report)

Exit codes: 0 done, 1 nothing could answer, 2 refused, 3 a leak was found.
Environment: HOLDFAST_HOME, HOLDFAST_CACHE_GB, HOLDFAST_EXPORT_DIR, HOLDFAST_APP, HOLDFAST_SESSION,
HOLDFAST_VALUES, BROWSER.`;

/** Resolves once the line has left, so that exiting cuts nothing off. */
export const print = (line: string, stream: NodeJS.WriteStream = process.stdout): Promise<void> =>
  new Promise((resolve) => stream.write(`${line}\n`, () => resolve()));

/** A heap's names are written by strangers, and a terminal obeys control characters. */
export const harmless = (text: string): string =>
  text.replace(
    /(?![\n\t])\p{Cc}/gu,
    (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );

export const complain = (text: string): Promise<void> => print(harmless(text), process.stderr);

export function valuesFrom(given = process.env.HOLDFAST_VALUES || undefined): Visibility | undefined {
  if (given === undefined || isExposure(given)) return given;
  throw new Error(`The values to show are one of ${EXPOSURES.join(', ')}, not "${given}".`);
}

/** Resolves on Ctrl+C and its kin. A second one ends the process at once. */
export const interrupted = (): Promise<void> =>
  new Promise((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => resolve());
  });
